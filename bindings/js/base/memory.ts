import { dropSmall } from "./cache.js";
import { call } from "./frame.js";
import { heap, runtime } from "./module.js";

/** Bytes of WebAssembly memory: in use now, and reserved, which never shrinks. */
export function memoryUsage(): { inUse: number; reserved: number } {
  // Small cached objects come and go, and would hide a leak. The call before marks them as unused.
  call(() => {});
  dropSmall();
  return { inUse: runtime().bytesInUse(), reserved: heap.u8.length };
}
