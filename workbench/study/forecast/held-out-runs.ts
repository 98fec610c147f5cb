// Which backtests judge the calibration.
import { holdOut } from "coverset";
import { plural } from "../../base/format";
import type { Plan } from "../study";
import { hasSteps, type Run, stepsOf } from "./runs";

interface Split {
  kept: Run[];
  heldOut: Run[];
  method: string;
}

/** Each series' latest backtests. The rest keep only the outcomes that had arrived by then. */
export function splitRuns(bySeries: Run[][], { heldOut: share, seed }: Plan): Split {
  const rest = "The calibration that you download has learnt from every backtest.";
  if (bySeries.some((runs) => runs.length > 1)) {
    const parts = bySeries.map((runs) => {
      const cut = Math.max(1, runs.length - Math.max(1, Math.round(share * runs.length)));
      const now = runs[cut]?.cutoff ?? Infinity;
      const known = runs.slice(0, cut).map((run) => stepsOf(run, (step) => run.time[step] <= now));
      return [known.filter(hasSteps), runs.slice(cut)];
    });
    const [kept, heldOut] = [0, 1].map((side) => parts.flatMap((part) => part[side]));
    const method = `The check holds out the latest ${plural(heldOut.length, "backtest")}, and calibrates on the outcomes that were known before. ${rest}`;
    return { kept, heldOut, method };
  }
  const runs = bySeries.flat();
  if (runs.length < 2)
    return { kept: runs, heldOut: [], method: "A single backtest leaves nothing to judge it on." };
  const parts = holdOut({ rows: runs.length }, { share, seed });
  const [kept, heldOut] = [parts.kept, parts.heldOut].map((places) =>
    Array.from(places.toSorted(), (k) => runs[k]),
  );
  const method = `Each series has one backtest, so those of ${heldOut.length} random series were held out. That shows nothing of later times: for those, export more cutoffs. ${rest}`;
  return { kept, heldOut, method };
}
