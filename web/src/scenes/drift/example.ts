import { type Example, PERCENT } from "../../ui/code";

export const example = (alpha: number, warmUp: number[], outcomes: number[]): Example => ({
  data: () => ({
    past: { predictions: warmUp.map(() => 0), y: warmUp },
    stream: outcomes.map((y) => ({ prediction: 0, y })),
  }),
  code: `import { AdaptiveConformal } from "coverset";

const { past, stream } = data();
const tracker = new AdaptiveConformal({ alpha: ${alpha} });
tracker.warmStart(past);

for (const { prediction, y } of stream) {
  const interval = tracker.predict({ prediction });
  // Later, when the outcome is known:
  tracker.update(interval, y);
}
const { coverage } = tracker.status;

${PERCENT}
console.log("Coverage:", percent(coverage));`,
});
