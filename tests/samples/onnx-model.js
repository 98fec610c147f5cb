// Writes the tutorial's model: node tests/samples/onnx-model.js
// It is a linear regression, trained on simulated deliveries other than those in docs/data/.
import { writeFileSync } from "node:fs";
import { LinearRegression } from "coverset";
import schema from "../../node_modules/onnxruntime-web/lib/onnxjs/ort-schema/protobuf/onnx.js";
import { seeded } from "../support/random.js";
import { deliveries } from "./sets/numbers.js";

const { ModelProto, TensorProto } = schema.onnx;
const { FLOAT } = TensorProto.DataType;

const rows = deliveries(seeded(2));
const { coefficients, intercept } = LinearRegression.ridge({
  features: rows.map(({ km, vehicle }) => [km, vehicle === "bike" ? 1 : 0]),
  y: rows.map(({ minutes }) => minutes),
});

const matrix = (name, columns) => ({
  name,
  type: {
    tensorType: { elemType: FLOAT, shape: { dim: [{ dimParam: "rows" }, { dimValue: columns }] } },
  },
});
const model = {
  irVersion: 8,
  opsetImport: [{ version: 13 }],
  graph: {
    name: "delivery",
    input: [matrix("features", 2)],
    output: [matrix("minutes", 1)],
    initializer: [
      { name: "weights", dataType: FLOAT, dims: [2, 1], floatData: [...coefficients] },
      { name: "intercept", dataType: FLOAT, dims: [1], floatData: [intercept] },
    ],
    node: [{ opType: "Gemm", input: ["features", "weights", "intercept"], output: ["minutes"] }],
  },
};
writeFileSync(
  new URL("../../docs/files/delivery.onnx", import.meta.url),
  ModelProto.encode(model).finish(),
);
