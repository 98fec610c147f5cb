// Times one job through the public API. Runs unchanged in Node and in a browser.
//
// Each file in jobs/ exports `jobs`, a list of:
//   name       the row's title. The mean counts the part before its first comma once.
//   unlike     true if the peer uses another algorithm, which keeps the job out of the headline
//   peers      the function in peers/<same name>.py that gives the Python side, or
//   baseline   { name, calibrate, predict, answer } in plain JavaScript
//   large      rows in the large run, for calibration and again for prediction
//   target     the speed-up wanted at that size; by default 2
//   sizes      by default ["one", "thousand", "large"]
//   data(rows, random) -> { field: typed array | { data, dims } }
//   objects(data)  for a method that takes objects: makes them, outside the timing, to stand for the data
//   floor(data)    the least work on one part's objects, such as reading each number once
//   calibrate(api, data) -> model
//   predict(api, model, data) -> result
//   answer(result, data) -> a few numbers, which each peer must match
//   tolerance  relative, or one for each size; by default 1e-9
// At size "one" only predict is timed, on one row, against a calibration of 1,000.
import { seeded } from "../support/random.js";

export function jobData(job, size) {
  const rows = size === "large" ? job.large : typeof size === "number" ? size : 1000;
  const { objects = (data) => data } = job;
  return {
    calibration: objects(job.data(rows, seeded(1))),
    test: objects(job.data(size === "one" ? 1 : rows, seeded(2))),
  };
}

const nest = ({ data, dims: [rows, columns] }, convert) =>
  Array.from({ length: rows }, (_, i) => convert(data.subarray(i * columns, (i + 1) * columns)));

const SHAPES = {
  plain: (array) => (array.dims ? nest(array, Array.from) : Array.from(array)),
  rows: (array) => (array.dims ? nest(array, (row) => row.slice()) : array),
};

const reshape = (data, shape) =>
  Object.fromEntries(Object.entries(data).map(([field, array]) => [field, SHAPES[shape](array)]));

/**
 * Milliseconds a call: the median over batches that are long enough for the clock. Large calls warm
 * up for longer, until the code is optimised and the allocator is reusing memory.
 */
export function time(work, budget = 240) {
  const batch = (calls) => {
    const start = performance.now();
    for (let i = 0; i < calls; i++) work();
    return (performance.now() - start) / calls;
  };
  let calls = 1;
  let last = 0;
  for (
    const warm = performance.now() + budget / 2;
    performance.now() < warm || (last > 0.3 && performance.now() < warm + 2 * budget);
  ) {
    last = batch(calls);
    if (last * calls < 4) calls *= 2;
  }
  const samples = [];
  // A call that takes seconds has been timed well enough by its warm-up.
  if (last > 1500) return last;
  for (const end = performance.now() + budget; samples.length < 3 || performance.now() < end; ) {
    samples.push(batch(calls));
  }
  return samples.sort((a, b) => a - b)[samples.length >> 1];
}

/** Copying the inputs to memory that is already there, and the result to new memory. */
function copyFloor(inputs, result) {
  const arrays = inputs.flatMap((data) => Object.values(data).map((array) => array.data ?? array));
  const places = arrays.map((array) => new array.constructor(Math.min(array.length, 1 << 14)));
  const outputs = [result, ...Object.values(ArrayBuffer.isView(result) ? {} : (result ?? {}))]
    .slice(0, 16)
    .filter(ArrayBuffer.isView);
  return time(() => {
    arrays.forEach((array, i) => {
      const step = places[i].length;
      for (let at = 0; at < array.length; at += step) places[i].set(array.subarray(at, at + step));
    });
    for (const output of outputs) output.slice();
  });
}

function runner(api, steps, size, calibration, test) {
  const model = size === "one" ? steps.calibrate(api, calibration) : undefined;
  return () => steps.predict(api, model ?? steps.calibrate(api, calibration), test);
}

const bufferBytes = () => globalThis.process?.memoryUsage().arrayBuffers ?? 0;

/** The first run of a job, with its time and the bytes of array buffers that it adds. */
function firstRun(run) {
  globalThis.gc?.();
  globalThis.gc?.();
  const before = bufferBytes();
  const start = performance.now();
  const result = run();
  const first = performance.now() - start;
  return { result, first, bytes: Math.max(bufferBytes() - before, 0) };
}

/** { first, typed, plain?, rows?, megabytes, floor, answer, baseline? }, with times in milliseconds. */
export function measure(api, job, size, shapes, { alone = false } = {}) {
  const { calibration, test } = jobData(job, size);
  const hasMatrix = Object.values(test).some((array) => array.dims);
  const { result, first, bytes } = firstRun(runner(api, job, size, calibration, test));
  const measured = { first, megabytes: (bytes + api.memoryUsage().reserved) / 1e6 };
  measured.typed = time(runner(api, job, size, calibration, test));
  for (const shape of job.objects ? [] : shapes) {
    if (shape === "typed" || (shape === "rows" && !hasMatrix)) continue;
    const run = runner(api, job, size, reshape(calibration, shape), reshape(test, shape));
    measured[shape] = time(run);
  }
  measured.answer = Array.from(job.answer(result, test));
  if (alone) return measured;
  const parts = size === "one" ? [test] : [calibration, test];
  if (!job.objects) measured.floor = copyFloor(parts, result);
  else if (job.floor) measured.floor = time(() => parts.map(job.floor));
  if (job.baseline) {
    const run = runner(api, job.baseline, size, calibration, test);
    const theirs = firstRun(run);
    const answer = Array.from(job.baseline.answer(theirs.result, test));
    measured.baseline = { name: job.baseline.name, first: theirs.first, ms: time(run), answer };
  }
  return measured;
}
