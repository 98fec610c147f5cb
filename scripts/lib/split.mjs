export function splitModule() {}
