import { Cascade, fromSamples, PassageFilter, TrajectoryGate } from "coverset";

const candidates = fromSamples(["yes", "yes", "no"]);
const cascade = Cascade.calibrate(
  [{ stages: [candidates, { confidence: -2, correct: true }], truth: "yes" }],
  { costs: [0, 1], deferCost: 10 },
);

const next = cascade.decide([undefined, candidates]);
if (next.action === "escalate") next.stage satisfies number;
const done = await cascade.run([async () => candidates, () => ({ confidence: 1, answer: "yes" })]);
if (done.action === "answer") done.answer satisfies string;

const agent = TrajectoryGate.calibrate([{ steps: [{ candidates, truth: { name: "open" } }] }]);
const step = agent.decide({ confidence: 3, answer: { path: "a.txt" } });
if (step.action === "answer") step.answer.path satisfies string;

const filter = PassageFilter.calibrate([{ passages: [{ score: 1, relevant: true }] }]);
filter.filter([{ score: 1, text: "Returns are free." }]).kept[0].text satisfies string;
