// Compiles only while a tracker's results are lists exactly when its alpha is one.
import { AdaptiveConformal, type Intervals, restore, type TrackerOptions } from "coverset";

declare const saved: string;
declare const options: TrackerOptions;

let single = new AdaptiveConformal({ alpha: 0.1 });
single = new AdaptiveConformal({ alpha: 0.2 });
single = new AdaptiveConformal(options);
single satisfies AdaptiveConformal;
single.predict({ prediction: 1, series: "a", step: 2 }).lower satisfies number;
single.predict({ series: "a" }).threshold satisfies number;
single.update(single.predict({ prediction: [1, 2] }), [1, null]) satisfies (boolean | undefined)[];
single.warmStart({ predictions: [[1, 2]], y: [[1, null]], series: ["a"] });

const nested = new AdaptiveConformal({ alpha: [0.2, 0.05] });
nested.predict({ prediction: [1, 2] }).lower satisfies number[][];
nested.replay({ predictions: [1], y: [1] }) satisfies Intervals[];
AdaptiveConformal.restore<number[]>(saved).status.misses satisfies number[];

const unknown = restore(saved);
if (unknown instanceof AdaptiveConformal) unknown.predict({ prediction: 1 }).lower satisfies number;

// @ts-expect-error A level is a number.
new AdaptiveConformal({ alpha: "0.1" });
