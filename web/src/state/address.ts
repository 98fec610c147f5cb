// The address is `#/scene?setting=value`. A fragment works from any sub-path and reaches no server.
import { useCallback, useEffect, useLayoutEffect, useState } from "preact/hooks";
import { SCENE_IDS } from "./scene-names";
import { fromQuery, type Settings, toQuery, type Values } from "./settings";

/** Browsers limit how often a page may rewrite its address. It gets a burst, and then this pace. */
const WRITE_EVERY_MS = 350;
const BURST = 12;

function readAddress(): { scene: string; query: string } {
  const [scene, ...query] = location.hash.replace(/^#\/?/, "").split("?");
  return { scene, query: query.join("?") };
}

let waiting: { from: string; to: string } | undefined;
/** When the writes so far would have ended, had each waited its turn. */
let paidUntil = 0;

function flush(): void {
  if (waiting?.from === location.hash) {
    history.replaceState(null, "", waiting.to);
    paidUntil = Math.max(paidUntil, performance.now()) + WRITE_EVERY_MS;
  }
  waiting = undefined;
}

/** At once where it can be, because an entry of the history cannot be changed after it is left. */
function writeAddress(to: string): void {
  const hasTimer = waiting !== undefined;
  waiting = { from: location.hash, to };
  const delay = paidUntil - BURST * WRITE_EVERY_MS - performance.now();
  if (delay <= 0) flush();
  else if (!hasTimer) setTimeout(flush, delay);
}

/** The scene that the address names, and how many times the visitor has moved. */
export function useAddress(): { scene: string; visit: number } {
  const [address, setAddress] = useState({ scene: readAddress().scene, visit: 0 });
  useEffect(() => {
    const follow = (): void =>
      setAddress(({ visit }) => ({ scene: readAddress().scene, visit: visit + 1 }));
    const listening = new AbortController();
    const { signal } = listening;
    addEventListener("hashchange", follow, { signal });
    // A drag ends, or a link is about to be followed.
    for (const type of ["pointerup", "click", "pagehide"])
      addEventListener(type, flush, { signal, capture: true });
    return () => listening.abort();
  }, []);
  return address;
}

export interface SceneState<Table extends Settings> {
  table: Table;
  values: Values<Table>;
  notes: string[];
  set(changes: Partial<Values<Table>>): void;
}

export function useSettings<Table extends Settings>(table: Table): SceneState<Table> {
  const [opened] = useState(() => fromQuery(table, readAddress().query));
  const [values, setValues] = useState(opened.values);
  const untouched = values === opened.values;
  useLayoutEffect(() => {
    if (untouched) return;
    const id = SCENE_IDS.find((known) => known === readAddress().scene) ?? SCENE_IDS[0];
    const query = toQuery(table, values);
    writeAddress(query ? `#/${id}?${query}` : `#/${id}`);
  }, [table, values, untouched]);
  const set = useCallback(
    (changes: Partial<Values<Table>>) => setValues((old) => ({ ...old, ...changes })),
    [],
  );
  return { table, values, notes: untouched ? opened.notes : [], set };
}
