// When a move is not possible. It follows src/engine/model/rules.rs.

import { apply, modulo } from "./position.js";

/**
 * The position after `powers`, or why the rules block them.
 * @param {Puzzle} puzzle
 * @param {Position} start
 * @param {Power[]} powers
 * @returns {Position | string}
 */
export function attempt(puzzle, start, powers) {
  let position = start;
  for (const power of powers.filter(([, amount]) => amount !== 0)) {
    const after = apply(puzzle, position, [power]);
    const reason =
      partedBandage(puzzle, position, power) ?? unmetNeed(puzzle, position, power) ?? trespass(puzzle, after);
    if (reason) return reason;
    position = after;
  }
  return position;
}

/** @type {(puzzle: Puzzle, position: Position, power: Power) => string | undefined} */
function partedBandage(puzzle, position, [move]) {
  const { cycles, pivots, isRotation } = puzzle.moves[move];
  if (isRotation || puzzle.bandages.length === 0) return undefined;
  const layer = new Set(
    cycles
      .flat()
      .map(([slot]) => slot)
      .concat(pivots),
  );
  for (const kinds of puzzle.bandages) {
    const slots = [...position.keys()].filter((slot) => kinds.includes(position[slot][0]));
    const [turned, left] = [true, false].map((turns) => slots.find((slot) => layer.has(slot) === turns));
    if (turned !== undefined && left !== undefined) {
      const names = [turned, left].map((slot) => puzzle.scene.slots[slot].name);
      return `it would part the bandaged pieces in ${names.join(" and ")}`;
    }
  }
  return undefined;
}

/** @type {(puzzle: Puzzle, position: Position, power: Power) => string | undefined} */
function unmetNeed(puzzle, position, [move, amount]) {
  const { cycles, needs } = puzzle.moves[move];
  for (const { slot, kinds } of needs) {
    const cycle = cycles.map((each) => each.map(([at]) => at)).find((each) => each.includes(slot)) ?? [slot];
    const here = cycle.indexOf(slot);
    for (let step = 0; step < Math.min(Math.abs(amount), cycle.length); step++) {
      // Where the piece starts that this step needs. A step backwards brings it to the slot.
      const from = cycle[modulo(amount > 0 ? here - step : here + step + 1, cycle.length)];
      if (!kinds.includes(position[from][0])) {
        const words = kinds.map((kind) => puzzle.kinds[kind].word);
        return `it needs ${words.join(" or ")} in ${puzzle.scene.slots[from].name}`;
      }
    }
  }
  return undefined;
}

/** @type {(puzzle: Puzzle, position: Position) => string | undefined} */
function trespass(puzzle, position) {
  const broken = puzzle.forbidden.find(({ slot, kinds }) => kinds.includes(position[slot][0]));
  if (!broken) return undefined;
  const { word } = puzzle.kinds[position[broken.slot][0]];
  return `it would leave ${word} in ${puzzle.scene.slots[broken.slot].name}, where that is forbidden`;
}
