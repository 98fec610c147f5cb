// Works out which apps need each function and each piece of data. A set of apps is a bit mask, and
// what the runtime needs, every app does.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { RUNTIME } from "./generate.mjs";

/**
 * @typedef {{ users: bigint, bytes: number, callees: Part[] }} Part A function or a piece of data.
 * @typedef {{ name: string, address: number, size: number }} Chunk
 */

/** What a piece of its own costs each app that loads it, in bytes. */
const PIECE_OVERHEAD = 400;
/** How many apps the whole package counts as. It loads every piece, so only their number matters to it. */
const WHOLE_PACKAGE = 25;
/** No larger group is put on apps that do not need it. */
const MOST_WASTED = 3000;

/** The apps that import a unit. @param {string[][]} apps @param {string} unit */
export function usersOf(apps, unit) {
  const uses = (/** @type {string[]} */ app) => unit === RUNTIME || app.includes(unit);
  return apps.reduce(
    (users, app, index) => (uses(app) ? users | (1n << BigInt(index)) : users),
    0n,
  );
}

/** The functions and the data that the linker kept, from its map. @param {string} built @param {string} name */
export function readMap(built, name) {
  const text = readFileSync(join(built, `${name}.map`), "utf8");
  /** @type {Chunk[]} */
  const chunks = [];
  const functions = [];
  for (const [, address, size, name = "", symbol = ""] of text.matchAll(
    /^ *(\S+) +\S+ +(\S+) {9}(\S.*:\((.*)\))$/gm,
  )) {
    if (address === "-") functions.push(symbol);
    else chunks.push({ name, address: Number(`0x${address}`), size: Number(`0x${size}`) });
  }
  return { functions, chunks };
}

/**
 * The users of a symbol, by the linker's own account: it follows vtables and pointers in data, which
 * the finished module no longer tells from numbers.
 * @param {string} built @param {string[]} units @param {string[][]} apps
 */
export function usersByLinker(built, units, apps) {
  /** @type {Map<string, bigint>} */
  const users = new Map();
  for (const unit of units) {
    const { functions, chunks } = readMap(built, unit.replace("/", "_"));
    const own = usersOf(apps, unit);
    for (const name of [...functions, ...chunks.map((chunk) => chunk.name)]) {
      users.set(name, (users.get(name) ?? 0n) | own);
    }
  }
  return users;
}

/** Whoever needs a function needs all that it calls. @param {Part} part @param {bigint} users */
export function need(part, users) {
  if ((part.users | users) === part.users) return;
  part.users |= users;
  for (const callee of part.callees) need(callee, part.users);
}

/** @param {bigint} users */
const countOf = (users) => users.toString(2).replaceAll("0", "").length;

/**
 * Groups the parts by their users, so that a group calls only into earlier ones.
 * A small group joins a more widely used one, where that wastes less than a piece would cost.
 * @param {Part[]} parts
 */
export function groupByUsers(parts) {
  for (;;) {
    /** @type {Map<bigint, Part[]>} */
    const groups = new Map();
    for (const part of parts) {
      if (!groups.has(part.users)) groups.set(part.users, []);
      groups.get(part.users)?.push(part);
    }
    const sizes = [...groups].map(([users, members]) => ({
      users,
      members,
      count: countOf(users),
      bytes: members.reduce((total, part) => total + part.bytes, 0),
    }));
    sizes.sort((a, b) => b.count - a.count || Number(a.users - b.users));
    const moves = sizes.flatMap((group) => {
      const wider = sizes.findLast(
        ({ users }) => users !== group.users && (users | group.users) === users,
      );
      if (!wider || group.bytes > MOST_WASTED) return [];
      const gain =
        PIECE_OVERHEAD * (group.count + WHOLE_PACKAGE) - group.bytes * (wider.count - group.count);
      return gain > 0 ? [{ group, wider, gain }] : [];
    });
    const [best] = moves.sort((a, b) => b.gain - a.gain);
    // A mask is above those of its subsets, and this order also puts like code together for gzip.
    if (!best) return sizes.sort((a, b) => Number(b.users - a.users));
    for (const part of best.group.members) need(part, best.wider.users);
  }
}
