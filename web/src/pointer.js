// Clicks, taps and drags on the board.

import { leastPower } from "./actions.js";
import { shortestWay, travelsOf } from "./animation.js";
import { distance } from "./board.js";

/** @import { Animator } from "./animation.js" */

/** A press that strays by fewer pixels of the screen is a click. */
export const SLACK = 8;
/** A drag of this share of a step completes it. */
const ENOUGH = 0.25;
/** Until a drag has done this share of a step, it may still prove to mean another move. */
export const SETTLED = 0.6;
/** A drag of fewer pixels of the screen that does no move has only slipped, and is a click. */
const SLIP = 20;
/** Within this share of a wheel's radius, a drag turns it less the nearer it is to the centre. */
const HUB = 0.5;

/**
 * A way in which a press could become a move: round a centre, or towards where its sticker goes.
 * @typedef {{ move: number, turn: Turn } | { move: number, direction: number, way: Point }} Grip
 */

/**
 * @typedef {object} Press
 * @property {number} id
 * @property {Point} onScreen
 * @property {Point} start
 * @property {Point} last
 * @property {number | undefined} sticker
 * @property {Grip | undefined} grip
 * @property {number} strayed The most pixels of the screen from where it began.
 * @property {number} steps
 * @property {boolean} isSettled
 * @property {number[]} moves Those that the pins allow.
 */

/**
 * @param {Animator} animator
 * @param {(power: Power) => boolean} isPossible
 * @param {(power: Power) => void} request
 */
export function followPointer(animator, isPossible, request) {
  const { element, puzzle, pins } = animator.board;
  /** @type {Press | undefined} */
  let press;
  /** @type {(event: PointerEvent) => Point} */
  const onBoard = ({ x, y }) => new DOMPoint(x, y).matrixTransform(element.getScreenCTM()?.inverse());

  element.addEventListener("contextmenu", (event) => event.preventDefault());
  // Chromium would take a quick swipe for a fling, and spend the next tap on stopping it.
  element.addEventListener("touchmove", (event) => event.touches.length > 1 || event.preventDefault());
  element.addEventListener("pointerdown", (event) => {
    if (!event.isPrimary || event.button === 1) return;
    animator.finish();
    const pin = event.target instanceof Element ? event.target.closest("[data-pin]") : null;
    if (pin) return pins.toggle(pin.getAttribute("data-pin") ?? "");
    const [start, onScreen] = [onBoard(event), { x: event.x, y: event.y }];
    const under = document.elementsFromPoint(event.x, event.y).map((each) => each.closest("[data-sticker]"));
    const index = under.find(Boolean)?.getAttribute("data-sticker");
    const sticker = index ? Number(index) : undefined;
    press = {
      id: event.pointerId,
      onScreen,
      start,
      last: start,
      sticker,
      grip: undefined,
      strayed: 0,
      steps: 0,
      isSettled: false,
      moves: [...puzzle.moves.keys()].filter((move) => pins.allow(move)),
    };
    element.setPointerCapture(event.pointerId);
  });
  element.addEventListener("pointermove", (event) => {
    if (press?.id !== event.pointerId) return;
    press.strayed = Math.max(press.strayed, distance(press.onScreen, event));
    if (press.strayed < SLACK) return;
    const now = onBoard(event);
    press.isSettled ||= Math.abs(press.steps) >= SETTLED;
    if (!press.isSettled) {
      [press.grip, press.last, press.steps] = [bestGrip(puzzle, press, now, isPossible) ?? press.grip, press.start, 0];
    }
    if (!press.grip) return;
    press.steps = stepsAt(press, press.grip, now);
    press.last = now;
    animator.hold(press.grip.move, press.steps);
  });
  element.addEventListener("pointerup", (event) => {
    if (press?.id !== event.pointerId) return;
    const backwards = event.shiftKey || event.button === 2;
    const power =
      (press.grip && draggedPower(puzzle, press.grip.move, press.steps)) ??
      (press.strayed < SLIP ? clicked(puzzle, press, backwards, isPossible) : undefined);
    press = undefined;
    if (power) request(power);
    animator.release();
  });
  element.addEventListener("pointercancel", () => {
    press = undefined;
    animator.release();
  });
}

/**
 * The moves that carry what was pressed, each with how far the press is from where it turns.
 * @type {(puzzle: Puzzle, press: Press) => { move: number, away: number }[]}
 */
function movesUnder({ moves, scene }, { start, sticker, moves: allowed }) {
  const all = moves.flatMap(({ isRotation, motion: { turns, travels, button } }, move) => {
    if (isRotation || travels.length === 0 || !allowed.includes(move)) return [];
    const middles = travels.map(({ from }) => scene.stickers[from].middle);
    const mean = (/** @type {"x" | "y"} */ axis) => middles.reduce((sum, at) => sum + at[axis], 0) / middles.length;
    const centres = [button ?? { x: mean("x"), y: mean("y") }, ...turns.map(({ centre }) => centre)];
    const away = Math.min(...centres.map((centre) => distance(centre, start)));
    const isWithin = turns.some(({ centre, radius }) => distance(centre, start) < radius);
    const isOnButton = button !== null && distance(button, start) < 24;
    const carries = travels.some(({ from }) => from === sticker);
    return carries || isOnButton || isWithin ? [{ move, away, isSure: carries || isOnButton }] : [];
  });
  const sure = all.filter(({ isSure }) => isSure && sticker !== undefined);
  return (sure.length > 0 ? sure : all).sort((a, b) => a.away - b.away);
}

/**
 * Where rules block most moves, as with sliding tiles, a click does the nearest that is possible.
 * @type {(puzzle: Puzzle, press: Press, backwards: boolean, isPossible: (power: Power) => boolean) => Power | undefined}
 */
function clicked(puzzle, press, backwards, isPossible) {
  const direction = backwards ? -1 : 1;
  const powers = movesUnder(puzzle, press).flatMap(({ move }) => {
    const ways = puzzle.moves[move].needs.length > 0 ? [direction, -direction] : [direction];
    return ways.map((way) => leastPower(puzzle, move, way) ?? /** @type {Power} */ ([move, way]));
  });
  const slides = powers.filter(([move]) => puzzle.moves[move].needs.length > 0);
  return powers[0] === slides[0] ? (slides.find(isPossible) ?? powers[0]) : powers[0];
}

/** @type {(puzzle: Puzzle, move: number, steps: number) => Power | undefined} */
export function draggedPower(puzzle, move, steps) {
  if (Math.abs(steps) < ENOUGH) return undefined;
  const unit = leastPower(puzzle, move, Math.sign(steps))?.[1] ?? Math.sign(steps);
  return [move, unit * Math.max(1, Math.round(steps / unit))];
}

/**
 * The grip whose way lies nearest to that of the drag.
 * @type {(puzzle: Puzzle, press: Press, now: Point, isPossible: (power: Power) => boolean) => Grip | undefined}
 */
function bestGrip(puzzle, press, now, isPossible) {
  const { start, sticker } = press;
  /** @type {(way: Point) => number} */
  const agreement = ({ x, y }) =>
    (x * (now.x - start.x) + y * (now.y - start.y)) / (Math.hypot(x, y) * distance(start, now) || 1);
  /** @type {{ grip: Grip, fit: number }[]} */
  const grips = [];
  for (const [rank, { move }] of movesUnder(puzzle, press).entries()) {
    const { motion } = puzzle.moves[move];
    for (const direction of [1, -1]) {
      const travel = travelsOf(motion, direction).get(sticker ?? -1);
      const around = motion.turns.find(({ centre, radius }) => distance(centre, start) < radius);
      const turn = travel ? (motion.turns[travel.turn ?? -1] ?? dialOf(puzzle, travel)) : around;
      // Of moves that go the same way, the nearer wins, and so does one that is not blocked.
      const penalty = 0.02 * Math.min(rank, 2) + (isPossible([move, direction]) ? 0 : 0.25);
      if (turn) {
        // Where two wheels meet they start the same way, so the piece is followed to where it goes.
        const isCarried = travel && travel.from !== travel.to;
        const from = isCarried ? puzzle.scene.stickers[travel.from].middle : start;
        const angle =
          (direction * Math.sign(turn.degrees) * (90 + Math.min(Math.abs(turn.degrees), 60) / 2) * Math.PI) / 180;
        const [x, y, cos, sin] = [from.x - turn.centre.x, from.y - turn.centre.y, Math.cos(angle), Math.sin(angle)];
        grips.push({ grip: { move, turn }, fit: agreement({ x: x * cos - y * sin, y: x * sin + y * cos }) - penalty });
      } else if (travel && travel.from !== travel.to) {
        const [from, to] = [travel.from, travel.to].map((each) => puzzle.scene.stickers[each].middle);
        const way = { x: to.x - from.x, y: to.y - from.y };
        grips.push({ grip: { move, direction, way }, fit: agreement(way) - penalty });
      }
    }
  }
  return grips.sort((a, b) => b.fit - a.fit).find(({ fit }) => fit > 0.1)?.grip;
}

/**
 * A piece that only twists is turned about its own middle.
 * @type {(puzzle: Puzzle, travel: Travel) => Turn | undefined}
 */
function dialOf({ scene }, { from, to, twist }) {
  const { twists = 1 } = scene.slots.find(({ stickers }) => from < stickers.end) ?? {};
  const [{ middle, room }, degrees] = [scene.stickers[from], shortestWay((360 * twist) / twists)];
  return from === to && degrees !== 0 ? { centre: middle, degrees, radius: room, marks: [] } : undefined;
}

/** @type {(press: Press, grip: Grip, now: Point) => number} */
function stepsAt({ start, last, steps }, grip, now) {
  if ("turn" in grip) {
    const { centre, degrees, radius } = grip.turn;
    const [a, b] = [last, now].map(({ x, y }) => ({ x: x - centre.x, y: y - centre.y }));
    const [across, along, hub] = [a.x * b.y - a.y * b.x, a.x * b.x + a.y * b.y, (HUB * radius) ** 2];
    const angle = distance(last, centre) * distance(now, centre) < hub ? across / hub : Math.atan2(across, along);
    return steps + (angle * 180) / Math.PI / degrees;
  }
  const { x, y } = grip.way;
  const share = (x * (now.x - start.x) + y * (now.y - start.y)) / (x * x + y * y);
  return grip.direction * Math.max(0, Math.min(1, share));
}
