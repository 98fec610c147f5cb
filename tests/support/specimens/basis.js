import { seeded, times } from "../random.js";

const random = seeded(17);
const numbers = (count) => times(count, random.normal);
const basis = (count) => times(count, (i) => [i % 2, Number(i % 3 === 0), random.uniform()]);
const people = times(8, (i) => ({ region: i % 2 ? "north" : "south", age: 20 + 5 * i, load: i }));

const calibrated = (name, method, data, call, useArgs) => ({
  name: `${name} with a basis`,
  make: (api, ...args) => api[method].calibrate(...args),
  makeArgs: [{ ...data, basis: basis(24) }, { alpha: 0.4 }],
  use: (_, model, ...args) => model[call](...args),
  useArgs,
});
const points = { predictions: numbers(24), y: numbers(24) };

export const specimens = [
  calibrated("SplitConformal", "SplitConformal", points, "predict", [
    { predictions: numbers(3), basis: basis(3) },
    { alpha: 0.5 },
  ]),
  calibrated("SplitConformal threshold", "SplitConformal", points, "threshold", [
    { basis: [1, 0, 0.5] },
  ]),
  calibrated("ScoreConformal p-values", "ScoreConformal", { scores: numbers(24) }, "pValues", [
    { scores: [numbers(2), numbers(1)], basis: basis(2) },
  ]),
  {
    name: "Basis",
    make: (api, ...args) => api.Basis.fit(...args),
    makeArgs: [people, { columns: ["region", "age", "load"], bands: { age: [30, 45] } }],
    use: (_, made, ...args) => [made.names, made.apply(...args)],
    useArgs: [people.slice(0, 3)],
    lenient: /region|age|load/,
  },
];
