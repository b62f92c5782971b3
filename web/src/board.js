// The picture. It follows src/draw/picture.rs, but keeps each sticker whole so that it can move.

import { svg } from "./dom.js";
import { Pins } from "./pins.js";
import { modulo } from "./position.js";

/** @import { SolidView } from "./solid.js" */

export const INK = "#1d2127";
/** The symbol on a thin mark is still this large. */
const LEAST_MARK_ROOM = 18;
const OUTLINE = { stroke: INK, "stroke-width": 1.5 };

/** @type {(a: Point, b: Point) => number} */
export const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/** @type {(content: string, middle: Point, size: number, fill: string) => SVGElement} */
const lettering = (content, { x, y }, size, fill) =>
  svg("text", { x, y: y + 0.36 * size, "font-size": size, fill }, [content]);

/** @type {(face: Face, middle: Point, room: number) => SVGElement} */
function symbolOn({ symbol, text, ink, fill }, { x, y }, room) {
  const [size, drop] = text ? [0.45, 0.75] : [1, 0.36];
  const halo = { stroke: fill, "stroke-width": 0.25 * size * room, "paint-order": "stroke" };
  return svg("text", { class: "symbol", x, y: y + drop * room, "font-size": size * room, fill: ink, ...halo }, [
    symbol ?? "",
  ]);
}

/** Something on the board that can be turned and shifted. */
export class Part {
  /** @param {Spot} spot */
  constructor(spot) {
    this.spot = spot;
    this.element = svg("g");
    this.dial = svg("g");
    this.letters = svg("g");
    /** @type {Face | undefined} */
    this.face = undefined;
  }

  /**
   * @param {Face} face
   * @param {boolean} isOutlined
   */
  paint(face, isOutlined = true) {
    if (face === this.face) return;
    this.face = face;
    const { path, middle, room, up } = this.spot;
    const { fill, ink, text, dial, symbol } = face;
    const transform = `translate(${middle.x} ${middle.y}) rotate(${up}) scale(${0.95 * room})`;
    const size = (dial ? 0.66 : 1) * room * Math.min(1.05, 2.6 / [...text].length);
    this.dial.replaceChildren(dial ? svg("path", { d: dial, fill: ink, transform, "fill-rule": "nonzero" }) : "");
    this.letters.replaceChildren(
      text ? lettering(text, middle, size, ink) : "",
      symbol ? symbolOn(face, middle, room) : "",
    );
    this.element.replaceChildren(svg("path", { d: path, fill, ...(isOutlined && OUTLINE) }), this.dial, this.letters);
  }

  /**
   * Its letters stay upright.
   * @param {Point} to Where its middle goes.
   * @param {number} degrees
   * @param {number} dialDegrees How much further its dial turns.
   */
  place(to, degrees, dialDegrees) {
    const { x, y } = this.spot.middle;
    this.element.setAttribute("transform", `translate(${to.x - x} ${to.y - y}) rotate(${degrees} ${x} ${y})`);
    this.dial.setAttribute("transform", `rotate(${dialDegrees} ${x} ${y})`);
    this.letters.setAttribute("transform", `rotate(${-degrees} ${x} ${y})`);
  }

  rest() {
    for (const each of [this.element, this.dial, this.letters]) each.removeAttribute("transform");
  }
}

export class Board {
  /** @param {Puzzle} puzzle */
  constructor(puzzle) {
    const { scene } = puzzle;
    this.puzzle = puzzle;
    this.marks = scene.marks.map((mark) => new Part({ ...mark, room: Math.max(mark.room, LEAST_MARK_ROOM) }));
    this.markFaces = scene.marks.map(({ fill }, nth) => {
      const [symbol, ink] = puzzle.markSymbols[nth] ?? [null, INK];
      return { fill, ink, text: "", dial: "", block: null, symbol };
    });
    this.markMoves = puzzle.moves.map(({ isRotation, motion, spin }) =>
      isRotation ? (spin?.marks ?? markMove(scene, motion)) : undefined,
    );
    /** @type {SolidView | undefined} It shows the same. */
    this.solid = undefined;
    this.stickers = scene.stickers.map((spot) => new Part(spot));
    this.stickers.forEach(({ element }, nth) => {
      element.dataset.sticker = `${nth}`;
    });
    this.seams = scene.seams.map(({ ends: [from, to] }) =>
      svg("line", { x1: from.x, y1: from.y, x2: to.x, y2: to.y, "stroke-width": 3 }),
    );
    this.pins = new Pins(puzzle);
    this.labels = svg("g", { class: "labels" });
    this.pointers = svg("g", { class: "labels" });
    const frame = { viewBox: `0 0 ${scene.width} ${scene.height}`, role: "img", "aria-label": "The puzzle" };
    const style = { "text-anchor": "middle", "stroke-linejoin": "round", "fill-rule": "evenodd" };
    this.element = /** @type {SVGSVGElement} */ (
      svg("svg", { ...frame, ...style, class: "picture" }, [
        ...this.marks.map(({ element }) => element),
        ...scene.tracks.map((d) => svg("path", { d, fill: "none", stroke: "#b3b5b7", "stroke-width": 2 })),
        ...scene.captions.map(({ text, middle }) => lettering(text, middle, 15, INK)),
        svg(
          "g",
          { class: "stickers" },
          this.stickers.map(({ element }) => element),
        ),
        svg("g", { class: "seams" }, this.seams),
        svg("g", { class: "names" }, [...moveNames(puzzle), this.labels, this.pointers, ...this.pins.heads]),
      ])
    );
  }

  /**
   * Colors the marks. Loose ones, such as a cube's centers, are no pieces but go along with rotations.
   * @param {Power[]} played
   */
  showMarks(played) {
    const { scene } = this.puzzle;
    this.markFaces.forEach((face, home) => {
      let at = home;
      for (const [move, amount] of played) {
        const onward = this.markMoves[move];
        if (!onward) continue;
        const cycle = [at];
        while (onward[cycle[cycle.length - 1]] !== at) cycle.push(onward[cycle[cycle.length - 1]]);
        at = cycle[modulo(amount, cycle.length)];
      }
      this.marks[at].paint(face, scene.marks[at].loose);
    });
    this.solid?.pose(this.solid.posed);
  }

  /** @param {Position} position */
  show(position) {
    const { kinds, faces, scene } = this.puzzle;
    position.forEach(([kind, twist], slot) => {
      kinds[kind].faces[twist].forEach((face, nth) => {
        this.stickers[scene.slots[slot].stickers.start + nth].paint(faces[face]);
      });
    });
    scene.seams.forEach(({ stickers }, nth) => {
      const [one, other] = stickers.map((sticker) => /** @type {Face} */ (this.stickers[sticker].face));
      const isJoined = one.block !== null && one.block === other.block && one.fill === other.fill;
      this.seams[nth].setAttribute("stroke", isJoined ? one.fill : "none");
    });
    this.solid?.pose(undefined);
  }

  /** @param {boolean} areShown */
  showLabels(areShown) {
    const slots = areShown ? [...this.puzzle.scene.slots.keys()] : [];
    this.labels.replaceChildren(...slots.map((slot) => this.#label(slot)));
  }

  /**
   * Names `slots`, and rings them if they `areRinged`.
   * @param {number[]} slots
   */
  pointAt(slots, areRinged = true) {
    const { scene } = this.puzzle;
    const rings = (areRinged ? slots : []).map((slot) => {
      const { middle, room } = scene.stickers[scene.slots[slot].stickers.start];
      return svg("circle", { class: "ring", cx: middle.x, cy: middle.y, r: room + 5 });
    });
    this.pointers.replaceChildren(...rings, ...slots.map((slot) => this.#label(slot)));
    if (!this.solid) return;
    this.solid.ringed = new Set(areRinged ? slots.map((slot) => scene.slots[slot].stickers.start) : []);
    this.solid.pose(this.solid.posed);
  }

  /**
   * It stands low on its sticker, to leave room for what the piece shows.
   * @param {number} slot
   */
  #label(slot) {
    const { name, stickers } = this.puzzle.scene.slots[slot];
    const { middle, room } = this.puzzle.scene.stickers[stickers.start];
    return lettering(name, { x: middle.x, y: middle.y + 0.7 * room }, Math.max(12, 0.7 * room), INK);
  }
}

/**
 * Where each mark goes, if each loose one can follow its nearest sticker to the place of another.
 * @type {(scene: Scene, motion: Motion) => number[] | undefined}
 */
function markMove({ marks, stickers }, { travels }) {
  /** @type {<T extends Spot>(spots: T[], to: Spot) => T} */
  const nearest = (spots, { middle }) =>
    spots.reduce((best, each) => (distance(each.middle, middle) < distance(best.middle, middle) ? each : best));
  const loose = marks.filter((mark) => mark.loose);
  const onward = marks.map((mark, nth) => {
    const beside = mark.loose && nearest(stickers, mark);
    const travel = beside && travels.find(({ from }) => stickers[from] === beside);
    return travel ? marks.indexOf(nearest(loose, stickers[travel.to])) : nth;
  });
  return new Set(onward).size === marks.length ? onward : undefined;
}

/**
 * Each move's name at its button and its hubs, where nothing else is.
 * @type {(puzzle: Puzzle) => SVGElement[]}
 */
function moveNames({ moves, scene, markSymbols }) {
  const taken = scene.captions.map(({ middle }) => middle);
  // The back of a puzzle has hubs of its own.
  const places = moves.flatMap(({ name, isRotation, engagement, motion: { button, turns } }) => {
    const hubs = turns
      .map(({ centre }) => centre)
      .filter((at) => scene.marks.some((it) => it.loose && distance(it.middle, at) < 8));
    return button && !isRotation && !engagement ? [button, ...hubs].map((at) => ({ name, button: at })) : [];
  });
  return places.flatMap(({ name, button }) => {
    if (taken.some((at) => distance(at, button) < 20)) return [];
    if (scene.stickers.some(({ middle, room }) => distance(middle, button) < room + 8)) return [];
    taken.push(button);
    const under = scene.marks.find(({ middle, loose }) => loose && distance(middle, button) < 8);
    if (!under || !markSymbols.some((symbol, nth) => symbol && scene.marks[nth].loose)) {
      return [lettering(name, button, 18, INK)];
    }
    // The middle is for the mark's symbol.
    const aside = 0.62 * under.room;
    return [lettering(name, { x: button.x + aside, y: button.y + aside }, aside, INK)];
  });
}
