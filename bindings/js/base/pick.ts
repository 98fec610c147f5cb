/** These rows, in this order, of an array with `columns` values a row. */
export function pickRows(values: Float64Array, rows: Int32Array, columns = 1): Float64Array {
  const picked = new Float64Array(rows.length * columns);
  for (let i = 0, at = 0; i < rows.length; i++) {
    for (let j = rows[i] * columns, end = j + columns; j < end; j++) picked[at++] = values[j];
  }
  return picked;
}
