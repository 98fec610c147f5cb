export { CQR, type CQRData, type CQROptions } from "./cqr.js";
export { CrossConformal, type CrossData, type CrossOptions } from "./cross-conformal.js";
export { CrossCQR, type CrossCQRData } from "./cross-cqr.js";
export { SplitConformal } from "./split.js";
