// Moves under way: dragged by the player, or running by themselves.

import { apply } from "./position.js";

/** @import { Board, Part } from "./board.js" */

const MILLISECONDS_PER_STEP = 200;
/** Of a longer sequence, or a greater amount, only the outcome is shown. */
const MAX_ANIMATED = 12;
/** How far a glide bulges, for its length, so that pieces that swap pass each other. */
const BULGE = 0.12;

/** @type {(degrees: number) => number} */
export const shortestWay = (degrees) => degrees - 360 * Math.round(degrees / 360);

/**
 * For each sticker that a move carries, its travel in one step in `direction`.
 * @type {(motion: Motion, direction: number) => Map<number, Travel>}
 */
export function travelsOf({ travels }, direction) {
  const backwards = (/** @type {Travel} */ each) => ({ ...each, from: each.to, to: each.from });
  return new Map((direction < 0 ? travels.map(backwards) : travels).map((each) => [each.from, each]));
}

export class Animator {
  /** @param {Board} board */
  constructor(board) {
    this.board = board;
    /** What the board shows once all is at rest. */
    this.target = board.puzzle.start;
    /** @type {{ move: number, steps: number } | undefined} */
    this.held = undefined;
    /** @type {Set<Part>} */
    this.displaced = new Set();
    this.frame = 0;
  }

  /**
   * Shows `powers` being done, from wherever a drag has left the first.
   * @param {Position} before
   * @param {Power[]} powers
   */
  run(before, powers) {
    const { held, board } = this;
    const after = apply(board.puzzle, before, powers);
    const isLong = powers.length > MAX_ANIMATED || powers.some(([, amount]) => Math.abs(amount) > MAX_ANIMATED);
    this.target = after;
    this.finish();
    if (isLong || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    // A drag may count as several steps of one move, but it is one motion.
    if (held && powers.length > 0 && powers.every(([move]) => move === held.move)) {
      this.#animate(before, [[held.move, powers.reduce((sum, [, amount]) => sum + amount, 0)]], held.steps);
    } else {
      this.#animate(before, powers, 0);
    }
  }

  /**
   * Holds a move after a number of steps that need not be whole.
   * @param {number} move
   * @param {number} steps
   */
  hold(move, steps) {
    if (this.held?.move !== move) this.finish();
    this.held = { move, steps };
    this.#pose(move, steps);
  }

  /** Lets a held move fall back. */
  release() {
    if (this.held) this.run(this.target, [[this.held.move, 0]]);
  }

  finish() {
    cancelAnimationFrame(this.frame);
    this.held = undefined;
    this.#rest(this.target);
    this.board.element.classList.remove("moving");
  }

  /** @type {(position: Position, powers: Power[], from: number) => void} */
  #animate(position, [power, ...later], from) {
    if (!power) return this.finish();
    const [move, amount] = power;
    const [begun, duration] = [performance.now(), MILLISECONDS_PER_STEP * Math.sqrt(Math.abs(amount - from))];
    const advance = () => {
      const share = (performance.now() - begun) / duration;
      if (share < 1) {
        this.#pose(move, from + (amount - from) * share * share * (3 - 2 * share));
        this.frame = requestAnimationFrame(advance);
      } else {
        this.#animate(apply(this.board.puzzle, position, [power]), later, 0);
      }
    };
    this.#rest(position);
    advance();
  }

  /** @param {Position} position */
  #rest(position) {
    for (const part of this.displaced) part.rest();
    this.displaced.clear();
    this.board.show(position);
  }

  /** @type {(move: number, steps: number) => void} */
  #pose(move, steps) {
    const { puzzle, stickers, marks, element } = this.board;
    const { motion, spin } = puzzle.moves[move];
    this.board.solid?.pose(spin ? { spin, steps } : undefined);
    const travels = travelsOf(motion, steps);
    element.classList.add("moving");
    for (const turn of motion.turns) {
      for (const part of turn.marks.map((mark) => marks[mark])) {
        this.displaced.add(part);
        part.place(turned(part.spot.middle, turn, steps), turn.degrees * steps, 0);
      }
    }
    for (const { stickers: own, twists } of puzzle.scene.slots) {
      for (let sticker = own.start; sticker < own.end; sticker++) {
        if (!travels.has(sticker)) continue;
        const part = stickers[sticker];
        const { to, degrees, twist } = journey(puzzle.scene, motion, travels, sticker, steps, twists);
        // What moves passes over what does not.
        if (!this.displaced.has(part)) part.element.parentNode?.append(part.element);
        this.displaced.add(part);
        part.place(to, degrees, twist);
      }
    }
  }
}

/** @type {(point: Point, turn: Turn, steps: number) => Point} */
function turned(point, { centre, degrees }, steps) {
  const angle = (degrees * steps * Math.PI) / 180;
  const [x, y, cos, sin] = [point.x - centre.x, point.y - centre.y, Math.cos(angle), Math.sin(angle)];
  return { x: centre.x + x * cos - y * sin, y: centre.y + x * sin + y * cos };
}

/**
 * Where a sticker is after `steps`, and by how many degrees it and its dial have turned.
 * @param {Scene} scene
 * @param {Motion} motion
 * @param {Map<number, Travel>} travels
 * @param {number} sticker
 * @param {number} steps
 * @param {number} twists
 * @returns {{ to: Point, degrees: number, twist: number }}
 */
function journey(scene, motion, travels, sticker, steps, twists) {
  const direction = Math.sign(steps);
  let [to, degrees, twist] = [scene.stickers[sticker].middle, 0, 0];
  let travel = travels.get(sticker);
  for (let left = Math.abs(steps); travel && left > 0; left--, travel = travels.get(travel.to)) {
    const [start, end, share] = [scene.stickers[travel.from], scene.stickers[travel.to], Math.min(left, 1)];
    const turn = travel.turn === null ? undefined : motion.turns[travel.turn];
    const spin = turn ? direction * turn.degrees : shortestWay(end.up - start.up);
    const [x, y] = [end.middle.x - start.middle.x, end.middle.y - start.middle.y];
    const aside = BULGE * Math.sin(Math.PI * share);
    const glided = { x: start.middle.x + share * x + aside * y, y: start.middle.y + share * y - aside * x };
    to = turn ? turned(start.middle, turn, direction * share) : glided;
    degrees += share * spin;
    twist += share * shortestWay(end.up - start.up - spin + (direction * 360 * travel.twist) / twists);
  }
  return { to, degrees, twist };
}
