// Drags on a solid: one that starts on a layer turns it, and any other rolls the whole.

import { distance } from "./board.js";
import { byId, html } from "./dom.js";
import { draggedPower, SETTLED, SLACK } from "./pointer.js";
import { SolidView } from "./solid.js";
import { dot, rotationAbout } from "./space.js";

/** @import { Animator } from "./animation.js" */

/** A layer follows a drag that is within about 50 degrees of its way. */
const LEAST_FIT = 0.65;
/** A step takes a drag of at least so much of the picture, and at most that. */
const STEP = [150, 420];

/**
 * @typedef {object} Grasp
 * @property {number} id
 * @property {Point} onScreen
 * @property {Point} start
 * @property {Point} last
 * @property {Vector | undefined} point The middle of what was pressed.
 * @property {{ move: number, way: Point } | undefined} layer With the drag that does one step.
 * @property {number} steps
 * @property {boolean} isRolling
 */

/**
 * Shows the puzzle as a solid too, if it is one.
 * @param {Animator} animator
 * @param {(power: Power) => boolean} isPossible
 * @param {(power: Power) => void} request
 */
export function addSolid(animator, isPossible, request) {
  const { board } = animator;
  if (!board.puzzle.scene.solid) return;
  const view = new SolidView(board, board.puzzle.scene.solid);
  const { element } = view;
  board.solid = view;
  byId("stage").prepend(html("div", { id: "solid" }, [element]));
  addViewSwitch();

  /** @type {Grasp | undefined} */
  let grasp;
  /** @type {(event: PointerEvent) => Point} */
  const inPicture = ({ x, y }) => new DOMPoint(x, y).matrixTransform(element.getScreenCTM()?.inverse());
  element.addEventListener("touchmove", (event) => event.touches.length > 1 || event.preventDefault());
  element.addEventListener("pointerdown", (event) => {
    if (!event.isPrimary || event.button !== 0) return;
    animator.finish();
    const pressed = event.target instanceof Element ? event.target.closest("[data-facet]") : null;
    const point = view.facets.find((facet) => facet.element === pressed)?.middle;
    const [start, onScreen] = [inPicture(event), { x: event.x, y: event.y }];
    grasp = { id: event.pointerId, onScreen, start, last: start, point, layer: undefined, steps: 0, isRolling: false };
    element.setPointerCapture(event.pointerId);
  });
  element.addEventListener("pointermove", (event) => {
    if (grasp?.id !== event.pointerId) return;
    const now = inPicture(event);
    const drag = { x: now.x - grasp.start.x, y: now.y - grasp.start.y };
    if (!grasp.isRolling && Math.abs(grasp.steps) < SETTLED / 3) {
      if (!grasp.layer && distance(grasp.onScreen, event) < 1.5 * SLACK) return;
      grasp.layer = (grasp.point && bestLayer(board.puzzle, view, grasp.point, drag, isPossible)) ?? grasp.layer;
      grasp.isRolling = !grasp.layer;
    }
    if (grasp.layer) {
      const { move, way } = grasp.layer;
      grasp.steps = (way.x * drag.x + way.y * drag.y) / (way.x * way.x + way.y * way.y);
      animator.hold(move, grasp.steps);
    } else {
      view.roll({ x: now.x - grasp.last.x, y: now.y - grasp.last.y });
    }
    grasp.last = now;
  });
  for (const end of ["pointerup", "pointercancel"]) {
    element.addEventListener(end, (event) => {
      if (!(event instanceof PointerEvent) || grasp?.id !== event.pointerId) return;
      const power = end === "pointerup" && grasp.layer && draggedPower(board.puzzle, grasp.layer.move, grasp.steps);
      grasp = undefined;
      if (power) request(power);
      animator.release();
    });
  }
}

/** A narrow screen has room for the solid or for the net. */
function addViewSwitch() {
  const button = html("button", { type: "button", id: "view", class: "side" }, ["Show the net"]);
  button.addEventListener("click", () => {
    button.textContent = byId("stage").classList.toggle("flat") ? "Show the solid" : "Show the net";
  });
  byId("board").after(button);
}

/**
 * Of the moves that carry `point`, the one that takes it most nearly along `drag`.
 * @param {Puzzle} puzzle
 * @param {SolidView} view
 * @param {Vector} point
 * @param {Point} drag
 * @param {(power: Power) => boolean} isPossible
 */
function bestLayer({ moves, scene }, view, point, drag, isPossible) {
  const layers = moves.flatMap(({ isRotation, spin, motion }, move) => {
    if (isRotation || !spin || dot(point, spin.axis) < spin.low || dot(point, spin.axis) > spin.high) return [];
    const [from, to] = [0, 0.01].map((steps) => view.project(rotationAbout(spin.axis, spin.degrees * steps)(point)));
    const speed = 100 * distance(from, to);
    if (speed < 1) return [];
    const length = (100 * Math.min(Math.max(speed, STEP[0]), STEP[1])) / speed;
    const way = { x: (to.x - from.x) * length, y: (to.y - from.y) * length };
    const fit = (way.x * drag.x + way.y * drag.y) / (Math.hypot(way.x, way.y) * Math.hypot(drag.x, drag.y));
    // Of layers that go the same way, the thinner wins, and so does one that is not blocked.
    const penalty =
      (0.1 * motion.travels.length) / scene.stickers.length + (isPossible([move, Math.sign(fit)]) ? 0 : 0.15);
    return Math.abs(fit) > LEAST_FIT ? [{ move, way, score: Math.abs(fit) - penalty }] : [];
  });
  return layers.sort((a, b) => b.score - a.score).at(0);
}
