// Vectors in space, where x points right, y up and z to the front.

/** @type {(a: Vector, b: Vector) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(a: Vector, b: Vector) => Vector} */
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

/** @type {(vector: Vector, factor: number) => Vector} */
export const scaled = ([x, y, z], factor) => [x * factor, y * factor, z * factor];

/** @type {(...vectors: Vector[]) => Vector} */
export const added = (...vectors) => vectors.reduce((a, b) => [a[0] + b[0], a[1] + b[1], a[2] + b[2]]);

/** @type {(vector: Vector) => Vector} */
export const unitOf = (vector) => scaled(vector, 1 / Math.hypot(...vector));

/**
 * What turns a vector clockwise, as seen from the tip of the unit `axis`.
 * @type {(axis: Vector, degrees: number) => (vector: Vector) => Vector}
 */
export function rotationAbout(axis, degrees) {
  const [sin, cos] = [Math.sin((degrees * Math.PI) / 180), Math.cos((degrees * Math.PI) / 180)];
  return (vector) =>
    added(scaled(vector, cos), scaled(cross(vector, axis), sin), scaled(axis, dot(axis, vector) * (1 - cos)));
}

/**
 * The corners of the least convex polygon around `points`.
 * @type {(points: Point[]) => Point[]}
 */
export function hullOf(points) {
  const sorted = points.toSorted((a, b) => a.x - b.x || a.y - b.y);
  return [sorted, sorted.toReversed()].flatMap((row) => {
    /** @type {Point[]} */
    const half = [];
    for (const c of row) {
      for (let [a, b] = half.slice(-2); b && (b.x - a.x) * (c.y - a.y) <= (b.y - a.y) * (c.x - a.x); ) {
        half.pop();
        [a, b] = half.slice(-2);
      }
      half.push(c);
    }
    return half.slice(0, -1);
  });
}
