// Works out which apps need each function and each piece of data. A set of apps is a bit mask, and
// what the runtime needs, every app does.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { RUNTIME } from "./generate.mjs";

/**
 * @typedef {{ users: bigint, bytes: number, callees: Part[] }} Part A function or a piece of data.
 * @typedef {{ name: string, address: number, size: number }} Chunk
 */

/** What a piece of its own costs each app that loads it, in bytes, with the time to compile it. */
const PIECE_OVERHEAD = 1200;
/** How many apps the whole package counts as. It loads every piece, so only their number matters to it. */
const WHOLE_PACKAGE = 10;
/** No larger group is put on apps that do not need it. */
const MOST_WASTED = 7000;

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
 * The bytes that apps would ship without need, all told, if these parts went to all of these users.
 * @param {Part[]} parts @param {bigint} users
 */
function wasteOf(parts, users) {
  const lacking = (/** @type {Part} */ part) => users & ~part.users;
  const moved = new Set(parts.filter(lacking));
  let waste = 0;
  for (const part of moved) {
    waste += part.bytes * countOf(lacking(part));
    for (const callee of part.callees) if (lacking(callee)) moved.add(callee);
  }
  return waste;
}

/**
 * Groups the parts by their users, so that a group calls only into earlier ones.
 * Two groups become one where that wastes less than a piece would cost.
 * @param {Part[]} parts
 */
export function groupByUsers(parts) {
  for (;;) {
    /** @type {Map<bigint, Part[]>} */
    const byUsers = new Map();
    for (const part of parts) {
      if (!byUsers.has(part.users)) byUsers.set(part.users, []);
      byUsers.get(part.users)?.push(part);
    }
    const groups = [...byUsers].map(([users, members]) => ({
      users,
      members,
      count: countOf(users),
      bytes: members.reduce((total, part) => total + part.bytes, 0),
    }));
    let best = { gain: 0, members: /** @type {Part[]} */ ([]), users: 0n };
    for (const a of groups) {
      for (const b of groups) {
        if (a.users >= b.users) continue;
        const shared = countOf(a.users & b.users);
        const saved = PIECE_OVERHEAD * (shared + WHOLE_PACKAGE);
        const [toA, toB] = [b.count - shared, a.count - shared];
        if (saved - a.bytes * toA - b.bytes * toB <= best.gain) continue;
        if (Math.max(toA && a.bytes, toB && b.bytes) > MOST_WASTED) continue;
        const [members, users] = [[...a.members, ...b.members], a.users | b.users];
        const gain = saved - wasteOf(members, users);
        if (gain > best.gain) best = { gain, members, users };
      }
    }
    // A mask is above those of its subsets, and this order also puts like code together for gzip.
    if (best.gain === 0) return groups.sort((a, b) => Number(b.users - a.users));
    for (const part of best.members) need(part, best.users);
  }
}
