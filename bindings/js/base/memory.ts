import { core, heap } from "./module.js";

/** Bytes of WebAssembly memory: in use now, and reserved, which never shrinks. */
export function memoryUsage(): { inUse: number; reserved: number } {
  return { inUse: core().bytesInUse(), reserved: heap.u8.length };
}
