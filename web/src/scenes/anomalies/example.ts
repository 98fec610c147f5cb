import { type Setup, simulate } from "../../demos/anomalies/data";
import { type Example, PERCENT } from "../../ui/code";

export const example = (setup: Setup): Example => ({
  data: () => ({ ...simulate(setup), faults: setup.faults }),
  code: `import { AnomalyDetector } from "coverset";

// The faulty parts come first among the fresh ones.
const { sound, fresh, faults } = data();
const detector = AnomalyDetector.calibrate({ features: sound }, { score: "${setup.score}" });
const flags = detector.detect({ features: fresh }, { ${setup.rule}: ${setup.level} });
const flagged = [...flags.keys()].filter((row) => flags[row]);
const falseAlarms = flagged.filter((row) => row >= faults);

${PERCENT}
console.log("Flagged:", flagged.length);
console.log("False alarms:", percent(falseAlarms.length / (fresh.length - faults)));`,
});
