declare module "#loader" {
  /** Emscripten's factory, which the build supplies. It fills the object before it returns. */
  export default function load(module: object): unknown;
}
