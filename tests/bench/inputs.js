// Inputs and digests that several jobs share.

export const vector = (rows, make, Kind = Float64Array) =>
  Kind.from({ length: rows }, (_, i) => make(i));

export function matrix(rows, columns, make, Kind = Float64Array) {
  return {
    data: vector(rows * columns, (i) => make(Math.floor(i / columns), i % columns), Kind),
    dims: [rows, columns],
  };
}

/** A classifier that is right about its own uncertainty, and fairly sure of itself. */
export function classData(rows, columns, random) {
  const data = new Float32Array(rows * columns);
  const weights = new Float64Array(columns);
  const y = vector(
    rows,
    (row) => {
      let total = 0;
      for (let k = 0; k < columns; k++) {
        weights[k] = Math.exp(3 * random.normal());
        total += weights[k];
      }
      for (let k = 0; k < columns; k++) data[row * columns + k] = weights[k] / total;
      return random.pick(data.subarray(row * columns, (row + 1) * columns));
    },
    Int32Array,
  );
  return { probabilities: { data, dims: [rows, columns] }, y };
}

export const average = (values) =>
  values.reduce((total, value) => total + value, 0) / values.length;

/** For a job's `floor`: adds up one number of each object in each row's list. */
export const readingEach = (listOf, numberOf) => (rows) => {
  let total = 0;
  for (const row of rows) for (const item of listOf(row)) total += numberOf(item);
  return total;
};

export const intervalDigest = ({ lower, upper }) => [
  lower[0],
  upper[0],
  lower.at(-1),
  average(upper.map((end, i) => end - lower[i])),
];

export const rowOf = (rows, i) =>
  rows.dims ? rows.data.subarray(i * rows.dims[1], (i + 1) * rows.dims[1]) : rows[i];
export const eachRow = (rows, make) =>
  Array.from({ length: rows.dims?.[0] ?? rows.length }, (_, i) => make(rowOf(rows, i), i));
