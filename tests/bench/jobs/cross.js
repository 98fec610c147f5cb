import { average, classData, intervalDigest, matrix, vector } from "../inputs.js";

const FOLDS = 5;
const CLASSES = 10;

const meanSize = (sets) => [average(sets.sizes)];
const foldsOf = (rows) => vector(rows, (i) => i % FOLDS, Int32Array);
const ownColumn = ({ data }, rows) => vector(rows, (i) => data[i * FOLDS + (i % FOLDS)]);

const clustered = (score) => ({
  name: `Clustered classes, ${score.toUpperCase()}, 1,000 classes`,
  peers: `clustered_${score}`,
  large: 20_000,
  sizes: ["large"],
  // The libraries cluster differently, and TorchCP without a seed, so only their coverage agrees.
  tolerance: 0.02,
  data: (rows, random) => classData(rows, 1000, random),
  calibrate: (api, data) => api.ClusteredClassifier.calibrate(data, { score }),
  predict: (_, model, data) => model.predict(data),
  answer: (sets, { y }) => [average(sets.contains(y))],
});

export const jobs = [
  clustered("lac"),
  clustered("aps"),
  {
    name: `Cross-conformal label sets, ${FOLDS} folds`,
    peers: "cross_labels",
    large: 2000,
    data(rows, random) {
      const { probabilities: base, y } = classData(rows, CLASSES, random);
      // Each fold's model is the same one, flattened by its own amount.
      const ofFold = (fold) =>
        matrix(rows, CLASSES, (i, k) => {
          const flat = (fold(i) + 1) / 100;
          return (1 - flat) * base.data[i * CLASSES + k] + flat / CLASSES;
        });
      const models = Array.from({ length: FOLDS }, (_, k) => [`fold${k}`, ofFold(() => k)]);
      return {
        y,
        folds: foldsOf(rows),
        own: ofFold((i) => i % FOLDS),
        ...Object.fromEntries(models),
      };
    },
    calibrate: (api, { own, y, folds }) =>
      api.CrossClassifier.calibrate({ probabilities: own, y, folds }),
    predict: (_, model, data) =>
      model.predict({
        folds: Array.from({ length: FOLDS }, (_, k) => ({ probabilities: data[`fold${k}`] })),
      }),
    answer: meanSize,
  },
  {
    name: `Cross-conformal CQR, ${FOLDS} folds`,
    peers: "cross_cqr",
    large: 5000,
    data(rows, random) {
      const y = vector(rows, random.normal);
      const ends = (reach) => matrix(rows, FOLDS, (i) => y[i] / 2 + reach + 0.1 * random.normal());
      const [lower, upper] = [ends(-0.7), ends(0.7)];
      return {
        y,
        folds: foldsOf(rows),
        lower,
        upper,
        ownLower: ownColumn(lower, rows),
        ownUpper: ownColumn(upper, rows),
      };
    },
    calibrate: (api, { ownLower, ownUpper, y, folds }) =>
      api.CrossCQR.calibrate({ lower: ownLower, upper: ownUpper, y, folds }),
    predict: (_, model, { lower, upper }) => model.predict({ lower, upper }),
    answer: intervalDigest,
  },
];
