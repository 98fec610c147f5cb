// The cache of large arrays in WebAssembly memory. It is only ever a copy, so any of it may go.
import { core } from "../base/module.js";

/** Arrays that the running call has not used are dropped, oldest first, past either bound. */
const MOST_BYTES = 64e6;
const MOST_ARRAYS = 12;

interface Pin {
  address: number;
  readonly bytes: number;
  lastCall: number;
}

const pins = new WeakMap<object, Pin>();
const byAge = new Set<Pin>();
let bytesHeld = 0;
let calls = 0;
let finalizer: FinalizationRegistry<Pin> | undefined;

function drop(pin: Pin): void {
  if (!byAge.delete(pin)) return;
  core().release(pin.address);
  pin.address = 0;
  bytesHeld -= pin.bytes;
}

/** Returns whether it dropped any. */
function shrinkTo(bytes: number, arrays: number): boolean {
  const before = bytesHeld;
  for (const pin of byAge) {
    if (pin.lastCall === calls || (bytesHeld <= bytes && byAge.size <= arrays)) break;
    drop(pin);
  }
  return bytesHeld < before;
}

/** Says that no address from `pin` is in use any more. */
export function endCall(): void {
  calls++;
}

/** The address of an array's copy, which lasts until `endCall`. `fill` writes a new copy. */
export function pin(array: object, bytes: number, fill: (address: number) => void): number {
  let own = pins.get(array);
  if (!own) {
    own = { address: 0, bytes, lastCall: calls };
    pins.set(array, own);
    // A large copy goes with its array. A small one can wait to be pushed out.
    finalizer ??= new FinalizationRegistry(drop);
    if (bytes > MOST_BYTES / MOST_ARRAYS) finalizer.register(array, own);
  }
  if (own.address === 0) {
    shrinkTo(MOST_BYTES - bytes, MOST_ARRAYS - 1);
    own.address = core().allocate(bytes);
    bytesHeld += bytes;
    fill(own.address);
  }
  own.lastCall = calls;
  byAge.delete(own);
  byAge.add(own);
  return own.address;
}
