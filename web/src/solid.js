// A solid puzzle in perspective. It shows what the parts of the net show.

import { INK, Part } from "./board.js";
import { svg } from "./dom.js";
import { added, cross, dot, hullOf, rotationAbout, scaled, unitOf } from "./space.js";

/** @import { Board } from "./board.js" */

/** From the centre to the eye. The solid's radius is 1. */
const EYE = 6;
/** That radius in the picture. */
const RADIUS = 240;
/** The room of a facet's text before it is scaled. */
const INK_ROOM = 20;

/** @type {(points: Point[]) => string} */
const polygonPath = (points) => `M${points.map(({ x, y }) => `${x.toFixed(1)} ${y.toFixed(1)}`).join("L")}Z`;

export class SolidView {
  /**
   * @param {Board} board
   * @param {Solid} solid
   */
  constructor(board, solid) {
    const right = unitOf(cross([0, 1, 0], solid.viewpoint));
    /** @type {Vector[]} The picture's right, its up, and the way to the eye. */
    this.view = [right, cross(solid.viewpoint, right), solid.viewpoint];
    const sources = [...board.stickers, ...board.marks];
    this.facets = [...solid.stickers, ...solid.marks].flatMap((facet, nth) => {
      if (!facet) return [];
      const ink = new Part({ path: "", middle: { x: 0, y: 0 }, room: INK_ROOM, up: 0 });
      const outline = svg("path", { stroke: INK, "stroke-width": Math.min(2.5, 25 * facet.room) });
      const element = svg("g", { "data-facet": nth }, [outline, ink.element]);
      const middle = scaled(added(...facet.corners), 1 / facet.corners.length);
      return [{ ...facet, nth, source: sources[nth], middle, ink, outline, element }];
    });
    this.seams = board.puzzle.scene.seams.flatMap(({ stickers }, nth) => {
      const [one, other] = stickers.map((sticker) => solid.stickers[sticker]);
      const ends = one?.corners.filter((a) =>
        other?.corners.some((b) => Math.hypot(...added(a, scaled(b, -1))) < 1e-3),
      );
      return ends?.length === 2 ? [{ sticker: stickers[0], ends, flat: board.seams[nth] }] : [];
    });
    /** @type {{ spin: Spin, steps: number } | undefined} */
    this.posed = undefined;
    /** @type {Set<number>} The stickers that are pointed at. */
    this.ringed = new Set();
    this.frame = 0;
    const reach = 1.04 * RADIUS;
    const style = { "text-anchor": "middle", "stroke-linejoin": "round", class: "picture" };
    const viewBox = `${-reach} ${-reach} ${2 * reach} ${2 * reach}`;
    this.element = /** @type {SVGSVGElement} */ (
      svg("svg", { viewBox, role: "img", "aria-label": "The puzzle as a solid", ...style })
    );
  }

  /** @type {(point: Vector) => Point} */
  project(point) {
    const [x, y, z] = this.view.map((way) => dot(way, point));
    const size = (RADIUS * EYE) / (EYE - z);
    return { x: x * size, y: -y * size };
  }

  /**
   * Looks from another side, as if the solid were rolled by so much of the picture.
   * @param {Point} way
   */
  roll({ x, y }) {
    const [right, up] = this.view;
    if (x === 0 && y === 0) return;
    const axis = unitOf(added(scaled(up, x), scaled(right, y)));
    this.view = this.view.map(rotationAbout(axis, (80 * Math.hypot(x, y)) / RADIUS)).map(unitOf);
    this.pose(this.posed);
  }

  /**
   * Shows a move under way, or none, at the next frame.
   * @param {{ spin: Spin, steps: number } | undefined} posed
   */
  pose(posed) {
    this.posed = posed;
    this.frame ||= requestAnimationFrame(() => this.#draw());
  }

  /** Each of the blocks that a turn parts is convex, so its visible facets never overlap. */
  #draw() {
    this.frame = 0;
    const { spin, steps = 0 } = this.posed ?? {};
    const eye = scaled(this.view[2], EYE);
    /** @type {(point: Vector) => number} */
    const blockAt = (point) =>
      spin ? Number(dot(point, spin.axis) > spin.high) - Number(dot(point, spin.axis) < spin.low) : 0;
    const nearest = blockAt(eye);
    const blocks = [-1, 1, 0].sort((a, b) => Math.abs(b - nearest) - Math.abs(a - nearest));
    const layers = blocks.map((block) => {
      const turn = rotationAbout(spin?.axis ?? [0, 1, 0], spin && block === 0 ? spin.degrees * steps : 0);
      const own = this.facets.filter(({ middle }) => blockAt(middle) === block);
      const outlines = own.map(({ corners }) => corners.map((corner) => this.project(turn(corner))));
      const body = spin && own.length > 0 ? [svg("path", { d: polygonPath(hullOf(outlines.flat())), fill: INK })] : [];
      const visible = own.flatMap((facet, nth) => {
        const [middle, normal] = [turn(facet.middle), turn(facet.normal)];
        const facing = dot(normal, unitOf(added(eye, scaled(middle, -1))));
        if (facing <= 0 || !facet.source.face) return [];
        facet.outline.setAttribute("d", polygonPath(outlines[nth]));
        facet.outline.setAttribute("fill", facet.source.face.fill);
        facet.outline.classList.toggle("ringed", this.ringed.has(facet.nth));
        const [at, up] = [middle, added(middle, scaled(turn(facet.up), facet.room))].map((it) => this.project(it));
        facet.ink.paint(facet.source.face, false);
        facet.ink.element.setAttribute(
          "transform",
          `translate(${at.x} ${at.y}) scale(${(facing * facet.room * RADIUS) / INK_ROOM})`,
        );
        facet.ink.dial.setAttribute("transform", `rotate(${(Math.atan2(up.x - at.x, at.y - up.y) * 180) / Math.PI})`);
        return [facet];
      });
      const shown = new Set(visible.map(({ nth }) => nth));
      const seams = this.seams
        .filter(({ sticker }) => shown.has(sticker))
        .map(({ ends, flat }) => {
          const [from, to] = ends.map(turn);
          // It spares the outline of the block.
          const inset = scaled(unitOf(added(to, scaled(from, -1))), 1.5 / RADIUS);
          const d = polygonPath([added(from, inset), added(to, scaled(inset, -1))].map((it) => this.project(it))).slice(
            0,
            -1,
          );
          return svg("path", { d, stroke: flat.getAttribute("stroke") ?? "none", "stroke-width": 4 });
        });
      return svg("g", {}, [...body, ...visible.map(({ element }) => element), ...seams]);
    });
    this.element.replaceChildren(...layers);
  }
}
