import { AdaptiveConformal } from "coverset";
import { describe, expect, test } from "vitest";
import { expectRefusal, reopened } from "../../support/expect.js";

const throughJson = (ticket) => JSON.parse(JSON.stringify(ticket));
const pair = () => [new AdaptiveConformal(), new AdaptiveConformal()];

describe.each([
  ["points", { prediction: 1 }, { prediction: 2 }],
  ["bands", { lower: 0, upper: 1 }, { lower: 0, upper: 2 }],
  ["labels", { probabilities: [0.3, 0.7] }, { probabilities: [0.4, 0.6] }],
])("a ticket for %s", (_, first, second) => {
  test("is refused by another tracker, as a copy and after a save too, and changes nothing", () => {
    const [own, other] = pair();
    const ticket = own.predict(first);
    other.predict(second);
    for (const tracker of [other, reopened(other)]) {
      const before = JSON.stringify(tracker);
      for (const given of [ticket, throughJson(ticket), structuredClone(ticket)]) {
        expectRefusal(() => tracker.update(given, 1), "another tracker");
        expectRefusal(() => tracker.forget(given), "another tracker");
      }
      expect(JSON.stringify(tracker)).toBe(before);
    }
  });

  test("is taken by its tracker after a save, as itself, a copy or an id", () => {
    const tracker = new AdaptiveConformal();
    const ticket = tracker.predict(first);
    for (const given of [ticket, throughJson(ticket), { id: ticket.id }, ticket.id])
      expect(reopened(tracker).update(given, 1)).toBe(true);
  });

  test("that was issued after a save is refused by a tracker that went on from there", () => {
    const tracker = new AdaptiveConformal();
    const restored = reopened(tracker);
    const lost = throughJson(tracker.predict(first));
    restored.predict(second);
    expectRefusal(() => restored.update(lost, 1), "another tracker");
  });
});

test("trackers that have done exactly the same still know their own tickets", () => {
  const [own, other] = pair();
  const ticket = own.predict();
  other.predict();
  expectRefusal(() => other.update(ticket, 1), "another tracker");
  expect(own.update(ticket, 1)).toBe(true);
});
