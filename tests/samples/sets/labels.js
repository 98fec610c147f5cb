// Sample data for the pages about labels, decisions and language models.
import { softmax, times } from "../../support/random.js";

const round = (value, digits = 0) => Number(value.toFixed(digits));
const logistic = (logOdds) => 1 / (1 + Math.exp(-logOdds));

/** A router's probabilities for each topic, which are too bold. It is poor at the rare one. */
export function routedTickets(random) {
  const topics = ["billing", "delivery", "returns", "account"];
  return times(2000, () => {
    const truth = random.pick([0.32, 0.32, 0.26, 0.1]);
    const lead = topics[truth] === "account" ? 0.9 : 1.9;
    const logits = topics.map((_, k) => 3.5 * ((k === truth ? lead : 0) + random.normal()));
    return { probabilities: softmax(logits).map((p) => round(p, 3)), topic: topics[truth] };
  });
}

/** A checkout camera's logits for twenty products. The last ten are hard to recognise. */
export const productScans = (random) =>
  times(600, () => {
    const product = random.below(20);
    const lead = product < 10 ? 5 : 2.5;
    return {
      logits: times(20, (k) => round((k === product ? lead : 0) + random.normal(), 1)),
      product,
    };
  });

/** A fraud model's risk points from 0 to 100, which rank payments well but are no percentages. */
export const cardPayments = (random) =>
  times(4000, () => {
    const fraud = random.uniform() < 0.1;
    return { risk: round(100 * logistic((fraud ? 1.5 : -1.2) + 0.8 * random.normal())), fraud };
  });

/** A model's probability for each finding, and the findings in the report. */
export function chestXrays(random) {
  const names = ["pneumothorax", "effusion", "nodule"];
  return times(1000, () => {
    const probabilities = names.map(() => round(logistic(2.5 * random.normal() - 3), 3));
    return { probabilities, findings: names.filter((_, k) => random.uniform() < probabilities[k]) };
  });
}

/** A healthy pump, whose power follows its speed. */
export const pumpReadings = (random) =>
  times(400, () => {
    const rpm = round(1500 + 200 * random.normal());
    return {
      rpm,
      watts: round(0.5 * rpm + 15 * random.normal()),
      vibration: round(2 * Math.exp(0.2 * random.normal()), 2),
    };
  });

/** A support agent's runs, with every wrong step corrected. It errs mostly when it is unsure. */
export function agentRuns(random) {
  const step = (truth, mistake) => {
    const doubt = 0.6 * random.uniform() ** 4;
    const answer = random.uniform() < doubt ? mistake : truth;
    return { candidates: [{ answer, probability: round(1 - doubt, 2) }], truth };
  };
  return times(200, () => ({
    steps: [
      step("find_order", "find_customer"),
      random.uniform() < 0.5 ? step("refund", "exchange") : step("exchange", "refund"),
      step("send_email", "close_ticket"),
    ],
  }));
}

/** The top five passages of each search. One query in six has no answer in the documents. */
export const helpSearches = (random) =>
  times(200, () => {
    const answerable = random.below(6) > 0;
    const passages = times(5, (k) => {
      const relevant = answerable && k === 0;
      return { score: round((relevant ? 0.66 : 0.42) + 0.1 * random.normal(), 2), relevant };
    });
    return { passages: passages.sort((a, b) => b.score - a.score) };
  });

/** The claims of short biographies, each with the number of ten other samples that repeat it. */
export const checkedBiographies = (random) =>
  times(200, () =>
    times(3 + random.below(4), () => {
      const confidence = round(10 * random.uniform() ** 0.5);
      return { confidence, correct: random.uniform() < logistic(0.8 * (confidence - 4)) };
    }),
  );
