// Tables whose rows are not independent. Each generator gives `table`, and `fresh` rows of the kind
// that a user would go on to predict.
import { columnsOf, times } from "./random.js";

const FRESH = 200;

function plainRow(random) {
  const features = times(3, random.normal);
  return { features, y: features[0] + random.normal() };
}

function gridRow(random) {
  const features = times(4, () => random.below(5));
  return { features, y: features[0] + random.normal() };
}

const copied = (make, copy) => (random, n) => ({
  table: copy(
    times(n, () => make(random)),
    random,
  ),
  fresh: times(FRESH, () => make(random)),
});

const numbered =
  (numberOf, arrange = (rows) => rows) =>
  (random, n) => {
    const number = (rows, first) =>
      rows.map(({ features, y }, i) => ({ features: [numberOf(first + i), ...features], y }));
    const sorted = times(n, () => plainRow(random)).sort((a, b) => a.y - b.y);
    return {
      table: arrange(number(sorted, 0), random),
      fresh: number(
        times(FRESH, () => plainRow(random)),
        n,
      ),
    };
  };

/** `describe(id, age)` gives the features that a subject's rows share. */
const subjects =
  (describe, { shuffle = false, named = false, gaps = false } = {}) =>
  (random, n) => {
    const rowsOf = (id, visits) => {
      const [age, own] = times(2, random.normal);
      return times(visits, () => {
        const dose = random.normal();
        const row = {
          features: { ...describe(id, age), dose },
          y: 2 * dose + own + 0.2 * random.normal(),
        };
        if (gaps && random.uniform() < 0.2) row.features.patient = null;
        return named ? { ...row, clusters: id } : row;
      });
    };
    const table = times(n, (id) => rowsOf(id, 2 + random.below(7))).flat();
    return {
      table: shuffle ? random.shuffled(table) : table,
      fresh: times(FRESH, (id) => rowsOf(5 * n + id, 1)).flat(),
    };
  };

const day = (t) => new Date(Date.UTC(2021, 0, 1 + t));

/** The next tenth of a series. */
const dated = (write, step) => (random, n) => {
  const state = { level: 0 };
  const rows = times(n + n / 10, (t) => {
    const x = random.normal();
    return { ...write(t, x), y: x + step(random, t / n, state) };
  });
  return { table: rows.slice(0, n), fresh: rows.slice(n) };
};
const wandering = (random, _, state) => {
  state.level += 0.2 * random.normal();
  return state.level + 0.4 * random.normal();
};

export const COPIES = {
  "twice over": copied(plainRow, (rows) => [...rows, ...rows]),
  "drawn with replacement": copied(plainRow, (rows, random) =>
    times(3 * rows.length, () => rows[random.below(rows.length)]),
  ),
  "the hard rows repeated": copied(plainRow, (rows) => [
    ...rows,
    ...rows.filter((row) => Math.abs(row.y - row.features[0]) > 1.3),
  ]),
  "joined to a new column": (random, n) => {
    const join = (count) => {
      const { features, y } = plainRow(random);
      return times(count, () => ({ features: [...features, random.normal()], y }));
    };
    return {
      table: random.shuffled(times(n, () => join(3)).flat()),
      fresh: times(FRESH, () => join(1)).flat(),
    };
  },
  "on a grid": copied(gridRow, (rows) => [...rows, ...rows, ...rows]),
};

export const COUNTERS = {
  "from 0": numbered((i) => i),
  "with wide gaps": numbered((i) => 1000 * i + ((i * i) % 997)),
  "then shuffled": numbered(
    (i) => i + 1,
    (rows, random) => random.shuffled(rows),
  ),
  "of nine digits": numbered(
    (i) => 1e8 + 1 + i,
    (rows, random) => random.shuffled(rows),
  ),
  "then copied": numbered(
    (i) => i,
    (rows) => [...rows, ...rows],
  ),
};

export const SUBJECTS = {
  "named in text": subjects((id, age) => ({ patient: `P${id}`, age })),
  "named in text, shuffled": subjects((id) => ({ patient: `P${id}` }), { shuffle: true }),
  "numbered, shuffled": subjects((id) => ({ patient: 37 * id }), { shuffle: true }),
  "named in text, at times not": subjects((id) => ({ patient: `P${id}` }), {
    shuffle: true,
    gaps: true,
  }),
  "given away by a column": subjects((_, age) => ({ age }), { shuffle: true }),
  "passed as clusters": subjects((_, age) => ({ age }), { named: true }),
};

export const DATES = {
  "a wandering level": dated((t, x) => ({ features: { day: day(t), x } }), wandering),
  "the same as text": dated((t, x) => ({ features: { day: day(t).toISOString(), x } }), wandering),
  "the same passed as time": dated((t, x) => ({ features: [x], time: day(t) }), wandering),
  "growing noise": dated(
    (t, x) => ({ features: { day: day(t), x } }),
    (random, share) => (0.2 + 3 * share ** 2) * random.normal(),
  ),
};

/** The fields of a fit, with the target cut into classes if `asClass` is given. */
export const fieldsOf = (rows, asClass = (y) => y) =>
  columnsOf(rows.map((row) => ({ ...row, y: asClass(row.y) })));
