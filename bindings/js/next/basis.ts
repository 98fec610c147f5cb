export { Basis, type BasisMatrix, type BasisOptions } from "../tables/basis.js";
