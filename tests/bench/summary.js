// What a run's rows come to: each one's speed-up and aim, and the means.

/** Two figures under 10, and three from there on. */
export const figure = (value) =>
  value === undefined
    ? ""
    : Number(value.toPrecision(value < 10 ? 2 : 3)).toLocaleString("en", {
        maximumFractionDigits: 5,
      });

/** Undefined for a job that is timed alone. */
export const speedUp = ({ ours, peer }) => peer && peer.ms / ours.typed;

/** Only large jobs have one. */
export const aimOf = ({ job, size }) => (size === "large" ? (job.target ?? 2) : undefined);

export const fallsShort = (row) => speedUp(row) < aimOf(row);

/** One that falls short is never rounded up to its aim. */
export const speedUpText = (row) =>
  fallsShort(row) ? (Math.floor(100 * speedUp(row)) / 100).toFixed(2) : figure(speedUp(row));

const geometricMean = (values) =>
  Math.exp(values.reduce((total, value) => total + Math.log(value), 0) / values.length);

/** Each method with the speed-ups of its jobs and their geometric mean, fastest first. */
function methodsOf(rows) {
  const nameOf = ({ job }) => job.name.split(",")[0];
  return [...new Set(rows.map(nameOf))]
    .map((name) => {
      const speedUps = rows.filter((row) => nameOf(row) === name).map(speedUp);
      return { name, speedUps, mean: geometricMean(speedUps) };
    })
    .sort((a, b) => b.mean - a.mean);
}

const comparable = (rows) => rows.filter(({ job, peer }) => peer && !job.unlike);

/** The methods that MAPIE, crepes or TorchCP also have. */
export const headlineMethods = (rows) =>
  methodsOf(comparable(rows).filter(({ peer }) => /MAPIE|crepes|TorchCP/.test(peer.name)));

export function headline(rows) {
  const over = (methods, which) =>
    methods.length > 0 &&
    `Over the ${methods.length} methods that ${which}, the geometric mean of the speed-up is ${figure(geometricMean(methods.map(({ mean }) => mean)))}.`;
  const plainest = rows.find(({ job }) => job.name === "Split");
  return [
    over(headlineMethods(rows), "MAPIE, crepes or TorchCP also have"),
    over(methodsOf(comparable(rows)), "have a peer of any kind"),
    plainest &&
      `For the plainest job, split conformal, the speed-up is ${figure(speedUp(plainest))}.`,
  ]
    .filter(Boolean)
    .join("\n");
}
