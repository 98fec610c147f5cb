// Sample data for the pages about numbers, tables and time.
import { times } from "../../support/random.js";

const round = (value, digits = 0) => Number(value.toFixed(digits));
const dateOf = (day) => new Date(Date.UTC(2024, 0, 1 + day)).toISOString().slice(0, 10);
const weekendFactor = (day) => (day % 7 > 4 ? 1.5 : 1);

/** A model's estimates beside the true times. It errs more on long trips, in the north and by bike. */
export const deliveries = (random) =>
  times(1000, () => {
    const region = ["north", "south", "west"][random.below(3)];
    const vehicle = random.uniform() < 0.25 ? "bike" : "van";
    const km = round(1 + 19 * random.uniform() ** 1.5, 1);
    const usual = 15 + km * (vehicle === "bike" ? 3 : 2);
    const spread = (1 + 0.3 * km) * (region === "north" ? 2 : 1) * (vehicle === "bike" ? 1.4 : 1);
    // Skewed, because a delivery can be very late but not very early.
    const delay = 2 * spread * (Math.exp(0.45 * random.normal()) - 1);
    const [predicted, low, high, minutes] = [
      usual,
      usual - 1 - 0.3 * km,
      usual + 2 + 0.5 * km,
      usual + delay,
    ].map((value) => round(value, 1));
    return { region, vehicle, km, predicted, low, high, minutes };
  });

/** Prices in thousands. Some listings give no area. */
export const homes = (random) =>
  times(1200, () => {
    const code = random.pick([0.5, 0.35, 0.15]);
    const kind = ["flat", "house", "cottage"][code];
    const district = ["centre", "riverside", "suburbs"][random.below(3)];
    const area = round([65, 130, 90][code] * Math.exp(0.3 * random.normal()));
    const rate = { centre: 4, riverside: 3.2, suburbs: 2.4 }[district];
    const price = round(area * rate * Math.exp([0.07, 0.1, 0.2][code] * random.normal()));
    return { kind, district, area: random.uniform() < 0.05 ? null : area, price };
  });

/** Two years of one shop, with a few days not recorded. */
export const dailyOrders = (random) =>
  times(728, (day) => ({
    date: dateOf(day),
    orders: round((100 + day / 40) * weekendFactor(day) + 9 * random.normal()),
  })).filter((_, day) => day % 100 !== 99);

/** Four weeks of shops of very different sizes, from a Monday. */
export const shops = (random) =>
  times(200, (shop) => {
    const size = 150 * Math.exp(random.normal());
    const orders = times(28, (day) =>
      round(size * weekendFactor(day) * Math.exp(0.1 * random.normal())),
    );
    return { name: `shop ${shop + 1}`, orders };
  });

/** Trips in time order. Roadworks triple the errors from trip 1,500 on. */
export const busTrips = (random) =>
  times(2500, (trip) => {
    const predicted = 30 + random.below(15);
    return { predicted, minutes: round(predicted + (trip < 1500 ? 2 : 6) * random.normal(), 1) };
  });

/** Daily closing prices, whose volatility triples every other year. */
export function sharePrices(random) {
  let price = 50;
  return times(2500, (day) => {
    const volatility = day % 500 < 250 ? 0.004 : 0.012;
    price *= Math.exp(volatility * Math.log(random.uniform() / random.uniform()));
    return round(price, 2);
  });
}

/** Audited answers in time order. The share that is wrong goes from 8% to 30% at answer 1,000. */
export const auditedAnswers = (random) =>
  times(1300, (answer) => ({ correct: random.uniform() > (answer < 1000 ? 0.08 : 0.3) }));

/** Systolic and diastolic pressure, as a watch estimated them and as a cuff measured them. */
export const bloodPressure = (random) =>
  times(500, () => {
    const [level, shared] = [random.normal(), random.normal()];
    const watch = [125 + 12 * level, 80 + 7 * level + 4 * random.normal()].map((x) => round(x));
    const errors = [8 * shared + 2 * random.normal(), 5 * shared + 1.5 * random.normal()];
    return { watch, cuff: watch.map((estimate, i) => round(estimate + errors[i])) };
  });

/** Eight visits of each patient, who has a blood pressure of their own. */
export const visits = (random) =>
  times(120, (patient) => {
    const baseline = 140 + 12 * random.normal();
    return times(8, () => {
      const dose = round(5 + 10 * random.uniform(), 1);
      const pressure = round(baseline - dose + 1.5 * random.normal(), 1);
      return { patient: `P${patient + 1}`, dose, pressure };
    });
  }).flat();

/** A coin decides who gets a voucher, which adds more to the spending of younger customers. */
export const voucherTrial = (random) =>
  times(1000, () => {
    const [age, voucher] = [20 + random.below(50), random.uniform() < 0.5];
    const gain = voucher ? 0.6 * (70 - age) : 0;
    return { age, voucher, spent: round(30 + age / 2 + gain + 3 * random.normal(), 2) };
  });
