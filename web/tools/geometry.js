// Compares puzzles from cuts with those of PuzzleGeometry, for each that it names. CUBING names a
// folder with `node_modules/cubing`. Its version 0.56 miscolors the centers of large cubes; 0.63 is right.

import assert from "node:assert/strict";
import { resolve } from "node:path";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { output, save } from "./engine.js";

if (!process.env.CUBING) throw new Error("Set CUBING to a folder in which `npm install cubing` has run.");
const library = resolve(process.env.CUBING, "node_modules/cubing/dist/lib/cubing/puzzle-geometry/index.js");
const { getPG3DNamedPuzzles, getPuzzleGeometryByName, schreierSims } = await import(pathToFileURL(library).href);

/** Past so many points its Schreier-Sims takes minutes, so the engine counts from its generators. */
const MOST_POINTS = Number(process.env.MOST_POINTS ?? 300);
/** The levels go as deep as this many tries of a term on a point allow, and at least to depth 2. */
const WORK = 3e8;

/** @type {Record<string, string>} */
const WORDS = { t: "tetrahedron", c: "cube", o: "octahedron", d: "dodecahedron", i: "icosahedron" };
/** @type {Record<string, string>} */
const GRIPS = { f: "faces", e: "edges", v: "vertices" };

/** @type {(...args: string[]) => any} */
const answer = (...args) => JSON.parse(output(...args, "--format", "json"));

/**
 * The same puzzle with PuzzleGeometry's moves: each layer alone, but for the middle one.
 * @type {(description: string) => string}
 */
function definition(description) {
  const [form, ...words] = description.split(" ");
  const cuts = words.flatMap((word, nth) => (nth % 2 ? [] : [`cut ${GRIPS[word]} at ${words[nth + 1]}`]));
  const start = [`solid ${WORDS[form]}`, ...cuts, "omit rotations", ""].join("\n");
  /** @type {string[]} */
  const blocks = answer("check", save("puz", start)).puzzles[0].moves;
  if (form !== "t" || words[0] === "e") {
    return `${start}moves ${blocks.map((name) => name.replace(/^(\d*)(.*)w$/, (_, k, grip) => `${k || 2}${grip}`)).join(" ")}`;
  }
  // A tetrahedron's layers count from a vertex, where the tip may have the small letter.
  const layers = [...Array(cuts.length + 1).keys()].filter((layer) => 2 * layer !== cuts.length);
  const named = (/** @type {string} */ grip) =>
    layers.map((layer) => (layer > 0 ? `${layer + 1}${grip}` : blocks.includes("u") ? grip.toLowerCase() : grip));
  return `${start}moves ${["U", "L", "R", "B"].flatMap(named).join(" ")}`;
}

/**
 * The positions at each distance, in turns, by plain search. A position is known by two hashes.
 * @type {(moves: { p: number[] }[], solved: number[]) => number[]}
 */
function firstLevels(moves, solved) {
  const terms = moves.flatMap(({ p }) => {
    const powers = [p];
    for (let next = p.map((to) => p[to]); next.some((to, from) => to !== from); next = next.map((to) => p[to])) {
      powers.push(next);
    }
    return powers.map((power) => Uint16Array.from(power));
  });
  /** @type {(position: Uint16Array, term: Uint16Array) => number} */
  const hashAfter = (position, term) => {
    let [one, other] = [1, 1];
    for (let at = 0; at < term.length; at++) {
      one = Math.imul(one ^ (one >>> 15) ^ position[term[at]], 0x2c1b3c6d);
      other = Math.imul(other ^ (other >>> 13) ^ position[term[at]], 0x297a2d39);
    }
    return (one >>> 0) * 2 ** 21 + (other >>> 11);
  };
  let level = [Uint16Array.from(solved)];
  const [seen, counts] = [new Set([hashAfter(level[0], Uint16Array.from(solved.keys()))]), [1]];
  for (;;) {
    const found = level.flatMap((position) =>
      terms.filter((term) => seen.size < seen.add(hashAfter(position, term)).size).map((term) => [position, term]),
    );
    if (found.length === 0) return counts;
    counts.push(found.length);
    if (counts.length > 2 && found.length * terms.length * Math.max(solved.length, 1000) > WORK) return counts;
    level = found.map(([position, term]) => term.map((from) => position[from]));
  }
}

for (const [name, description] of Object.entries(getPG3DNamedPuzzles())) {
  test(name, async (context) => {
    // The earlier results are printed meanwhile.
    await setImmediate();
    const geometry = getPuzzleGeometryByName(name, { allMoves: false });
    const { moveops, solved } = geometry.getOrbitsDef(false);
    const moves = moveops.map((/** @type {any} */ each) => each.toPerm());
    const isSmall = moves[0].n <= MOST_POINTS;
    const order = isSmall
      ? `${schreierSims(moves, () => {})}`
      : answer("count", save("gap", geometry.writegap())).group_order;
    const levels = firstLevels(moves, solved.toPerm().p);

    const file = save("puz", definition(description));
    const ours = answer("analyze", file, "--metric", "turn", "--no-symmetry", "--max-depth", `${levels.length - 1}`);
    assert.equal(ours.group_order, order);
    assert.deepEqual(ours.tables[0].counts, levels);
    context.diagnostic(`order by ${isSmall ? "PuzzleGeometry" : "its generators"}, levels ${levels.join(" ")}`);
  });
}
