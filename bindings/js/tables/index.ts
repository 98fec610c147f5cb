export { Basis, type BasisMatrix, type BasisOptions } from "./basis.js";
export { type Cell, type Features, isMissing } from "./cells.js";
export { type DateOrder, parseDate } from "./dates.js";
export type { ColumnOptions, FitOptions, ForestOptions, TableData } from "./fit-options.js";
export { holdOut, inspectTable, type TableFindings } from "./inspect.js";
