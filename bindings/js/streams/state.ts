// Moves the state of a tracker or an alarm out of WebAssembly memory and back.
import { type Block, call } from "../base/frame.js";
import { type Handle, owning } from "../legacy/handle.js";

export function saveState(write: (state: Block) => void): Float64Array {
  return call((frame) => {
    const state = frame.list(Float64Array);
    write(state);
    return frame.read(state);
  });
}

/** Frees the new object at once if its saved state turns out to be damaged. */
export function restoreInto<Stream extends Handle>(stream: Stream, fill: () => void): Stream {
  return owning((own) => {
    own(stream);
    fill();
    return stream;
  });
}
