// Searches for cliffs: mixes of operations whose cost for each grows with the size of the data, though it need not.
//
//     cairn --module benches/cliffs.js [SEED] [CASES]
//
// Each case fills a container with n things, and then runs n rounds of a few operations that should each take constant
// time. It is timed at two sizes, and printed if ten times the size takes over thirty times as long.
// @ts-check

import { loadFile } from "std";

const SMALL = 3000;
const CLIFF = 30;

/**
 * `fills` make `c`. `steps` take constant time. After one of the `drains`, little is left, so the `surveys` do too.
 * In a round, `i` counts up, `j` counts down, and `r` is scattered over 0 to n.
 * @typedef {{ fills: string[], steps: string[], drains: string[], surveys: string[] }} Kind
 * @type {Record<string, Kind>}
 */
const KINDS = {
  object: {
    fills: ["'k' + i", "i", "j", "i * 1000", "i + 2 ** 31", "i & 1 ? i : 'k' + i", "Symbol()"].flatMap((key) =>
      ["{}", "Object.create(null)", "function () {}"].map((empty) => `c = ${empty}; each(() => (c[${key}] = i))`)),
    steps: [
      "c['k' + i] = i", "c['n' + i] = i", "c[i] = i", "c[j] = i", "c[n + i] = i", "c[r * 1000] = i", "c.x = i",
      "delete c['k' + i]", "delete c['k' + j]", "delete c[i]", "delete c[j]", "delete c[r]", "delete c.x",
      "c['k' + r]", "c[r]", "c.x", "c.missing", "r in c", "Object.hasOwn(c, 'k' + r)", "Object.create(c).x",
      "Object.defineProperty(c, 'k' + r, { value: i, configurable: true, writable: true })",
      "Object.defineProperty(c, r, { get() {}, set(_) {}, configurable: true })",
      "Object.setPrototypeOf(c, i & 1 ? null : Object.prototype)", "Object.isExtensible(c)",
    ],
    drains: ["Reflect.ownKeys(c).slice(3).forEach((key) => delete c[key])", "Reflect.ownKeys(c).slice(0, -3).forEach((key) => delete c[key])"],
    surveys: [
      "Object.keys(c)", "for (const key in c);", "({ ...c })", "JSON.stringify(c)", "Object.entries(c)",
      "c[i] = i; delete c[i]", "c['n' + i] = i; delete c['n' + i]", "c[n + r] = i; delete c[n + r]",
    ],
  },
  array: {
    fills: [
      "c = []; each(() => c.push(i))", "c = []; each(() => (c[j] = i))", "c = Array(n)", "c = Array(n).fill(0.5)",
      "c = []; c[n * 100] = 1; c.length = 0; each(() => c.push(i))", "c = []; each(() => c.unshift(i))",
      "c = new (class extends Array {})(); each(() => c.push(i))", "c = Array(n).fill(1); c.name = 1",
    ],
    steps: [
      "c.push(i)", "c.pop()", "c.shift()", "c.unshift(i)", "c[r] = i", "c[r]", "c.at(-1)", "c[c.length] = i", "c[c.length + 1] = i",
      "c.length++", "c.length && c.length--", "c.splice(-1, 1)", "c.splice(c.length, 0, i)", "c.splice(0, 1)", "c.splice(r, 1, i)",
      "delete c[r]", "delete c[c.length - 1]", "c.slice(-2)", "c.slice(0, 2)", "c.fill(i, r, r + 2)", "c.copyWithin(0, 1, 3)",
      "c.indexOf(c[0], c.length - 2)", "c.values().next()", "c.find(() => true)", "c.x = i",
    ],
    drains: ["c.length = 3", "c.splice(2)", "c.splice(0, c.length - 3)", "while (c.length > 3) c.shift()", "while (c.length > 3) c.pop()"],
    surveys: ["c.join()", "[...c]", "c.concat(i)", "c.map((x) => x)", "c.sort()", "c.reverse()", "Object.keys(c)", "c.includes(-1)", "c.unshift(c.pop())"],
  },
  map: {
    fills: ["i", "'k' + i", "i + 0.5", "i * 2 ** 32", "BigInt(i) << 64n", "{}"].map((key) => `c = new Map(); each(() => c.set(${key}, i))`),
    steps: [
      "c.set(i, i)", "c.set(n + i, i)", "c.set('k' + r, i)", "c.set({}, i)", "c.get(r)", "c.has('k' + r)", "c.size",
      "c.delete(i)", "c.delete(j)", "c.delete('k' + i)", "c.delete(r); c.set(r, i)", "c.set('x', i); c.delete('x')",
      "c.delete(c.keys().next().value)", "for (const entry of c) break", "kept.push(c.entries())",
    ],
    drains: ["[...c.keys()].slice(3).forEach((key) => c.delete(key))", "c.clear()"],
    surveys: ["[...c]", "c.forEach(() => {})", "new Map(c)", "c.clear()", "c.set(i, i); c.delete(i)"],
  },
  string: {
    fills: ["c = 'ab'.repeat(n * 4)", "c = 'ā '.repeat(n * 4)", "c = ''; each(() => (c += i))", "c = ''; each(() => (c = i + c))"],
    steps: [
      "c += 'x'", "c += 'ā'", "c = 'x' + c", "c = `(${c})`", "c = c.concat(i)", "c = c.slice(1)", "c = c.slice(0, -1)", "c = c.trim()",
      "c[r]", "c.at(-1)", "c.charCodeAt(0)", "c.length", "c.slice(r, r + 20)", "c.slice(r).length", "c.startsWith('a', r)", "c.endsWith('x')",
      "c === 'x'", "/^./.test(c)", "sticky.lastIndex = r; sticky.exec(c)", "c.indexOf(c[r], r)", "c[Symbol.iterator]().next()", "c.split('', 1)",
    ],
    drains: ["c = c.slice(0, 20)", "c = c.slice(-20)"],
    surveys: ["c.toUpperCase()", "({ [c]: 1 })", "c.split('')", "c.replace(/x/g, '')", "JSON.stringify(c)"],
  },
};

const [seed = 1, cases = 2000] = scriptArgs.slice(1).map(Number);
let state = seed;

/** @param {number} count */
function below(count) {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return Math.floor((state / 2 ** 32) * count);
}

/** @template T @param {T[]} list */
const pick = (list) => list[below(list.length)];

/** Milliseconds, less those that Linux has kept this thread waiting for a processor. */
const now = () => performance.now() - Number(loadFile("/proc/thread-self/schedstat").split(" ")[1]) / 1e6;

/**
 * The milliseconds that a case takes. It is cut short once that is past `most`.
 * @param {string} fill @param {string[]} round @param {number} size @param {number} most
 */
function time(fill, round, size, most) {
  const run = Function("n", "hasTime", `
    let c, i, j, r, kept = [], sticky = /./y;
    function each(body) {
      for (i = 0; i < n && (i % 1024 || hasTime()); i++) {
        (j = n - 1 - i), (r = (i * 7919) % n), body();
      }
    }
    ${fill};
    each(() => { ${round.join("; ")} });`);
  const start = now();
  run(size, () => now() - start < most);
  return now() - start;
}

/** Noise seldom strikes three times. @param {string} fill @param {string[]} round */
const isCliff = (fill, round) => [1, 2, 3].every(() => {
  const most = CLIFF * Math.max(time(fill, round, SMALL, Infinity), 0.2);
  return time(fill, round, SMALL * 10, most) > most;
});

/** @type {string[][]} */
const found = [];
for (let count = 0; count < cases; count++) {
  const kind = pick(Object.values(KINDS)), drains = below(4) === 0;
  const fill = pick(kind.fills) + (drains ? `; ${pick(kind.drains)}` : "");
  let round = Array.from({ length: 1 + below(4) }, () => pick(drains ? kind.surveys : kind.steps));
  if (found.some((known) => known.every((step) => round.includes(step))) || !isCliff(fill, round)) continue;
  for (const step of round) {
    const rest = round.filter((other) => other !== step);
    if (rest.length > 0 && isCliff(fill, rest)) round = rest;
  }
  found.push(round);
  console.log(`${fill}\n    ${round.join("; ")}`);
}
console.log(`${found.length} cliffs in ${cases} cases`);
