// The simulated data that the manual's examples import from docs/data/.
// Each module in tests/samples/sets/ exports functions that turn a seeded generator into rows.
import { readdirSync } from "node:fs";
import { seeded } from "../support/random.js";

const SETS = new URL("sets/", import.meta.url);

const asJson = (rows) => `[\n${rows.map((row) => JSON.stringify(row)).join(",\n")}\n]\n`;

/** The text of each file, by its name. `dailyOrders` makes daily-orders.json. */
export async function sampleFiles() {
  const files = {};
  for (const module of readdirSync(SETS)) {
    for (const [name, simulate] of Object.entries(await import(new URL(module, SETS).href))) {
      const file = `${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}.json`;
      if (file in files) throw new Error(`Two simulations make ${file}`);
      files[file] = asJson(simulate(seeded(1)));
    }
  }
  return files;
}
