export { type LinearOptions, LinearRegression, SoftmaxRegression } from "./linear.js";
