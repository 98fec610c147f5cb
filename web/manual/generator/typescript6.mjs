// A module hook. TypeDoc needs the compiler's API, which the project's TypeScript 7 does not have.

/** @type {import("node:module").ResolveHook} */
export const resolve = (name, context, next) =>
  next(name === "typescript" ? "typescript6" : name, context);
