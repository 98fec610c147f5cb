// A shop's forecasts of how many minutes an order will take.
import { times } from "../../support/random.js";

function orders(random, count, first, lateBy) {
  return times(count, (k) => {
    const prediction = Number((20 + 50 * random.uniform()).toFixed(1));
    const actual = Number((prediction + lateBy + 4 * random.normal()).toFixed(1));
    return { order: first + k, prediction, actual };
  });
}

export const marchOrders = (random) => orders(random, 400, 1001, 0);

/** Roadworks have made every trip longer. */
export const juneOrders = (random) => orders(random, 600, 3601, 4).slice(400);
