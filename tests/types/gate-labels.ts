// Compiles only while graded answers, signals and the labeller have the types that apps rely on.
import { AnswerGate, type Candidate, ErrorMonitor, GateLabeller } from "coverset";

export function graded(sql: { text: string }): string | undefined {
  const gate = AnswerGate.calibrate([{ confidence: -2, correct: true, signals: { ran: true } }]);
  // @ts-expect-error A graded example needs its grade.
  AnswerGate.calibrate([{ confidence: 1 }]);
  const decision = gate.decide({ confidence: -1, answer: sql }, { signals: { ran: true } });
  return decision.action === "answer" ? decision.answer.text : undefined;
}

export function labelled(candidates: Candidate[], saved: string): boolean {
  const labeller: GateLabeller = saved
    ? GateLabeller.restore(saved)
    : AnswerGate.labeller([{ candidates }], { budget: 200 });
  labeller.add(0, { truth: "yes" });
  // @ts-expect-error A label is one or the other.
  labeller.add(1, { truth: "yes", correct: true });
  const gate = labeller.finish();
  gate.score([{ candidates, truth: "yes", labelProbability: 0.05 }, { candidates }]);
  return new ErrorMonitor({ maxError: gate.maxError }).observe({ correct: true }).alarm;
}
