import load from "empty-loader";

export function start() {
  const module = { wasmBinary: new Uint8Array(0) };
  load(module);
  return module.nothing();
}
