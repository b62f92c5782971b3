// What src/page/model.rs writes into the page. Slots, kinds, moves and stickers are indexes.

/** A move done so many times; backwards if that is negative. */
type Power = [move: number, amount: number];
/** What one press does, and one undo takes back. */
type Action = Power[];
type Piece = [kind: number, twist: number];
/** The piece in each slot. */
type Position = Piece[];

interface Puzzle {
  scene: Scene;
  /** For each of the scene's marks. */
  markSymbols: ([symbol: string, ink: string] | null)[];
  faces: Face[];
  orbits: { name: string; start: number; end: number }[];
  /** `faces` has an entry for each twist that shows: the face of each sticker. */
  kinds: { word: string; twistMatters: boolean; faces: number[][] }[];
  /** Then the rotations, and then the compound turns if a metric lists any. */
  moves: Move[];
  choices: Choice[];
  /** The first that has a move is the one in which it is written. */
  spellings: Spelling[];
  names: Name[];
  regrips: Regrip[];
  /** The kinds that each joins. */
  bandages: number[][];
  forbidden: Placing[];
  /** Sets of colors, each a list of kinds. The lists of a set are aligned. */
  interchangeable: number[][][];
  /** The first is that of the definition. */
  solved: Position[];
  /** Whether a rotation changes only how the puzzle is held. */
  rotationsRegrip: boolean;
  metrics: Metric[];
  /** One for each button. */
  actions: Action[];
  /** Whether any power of a move may be done at once. */
  hasEveryPower: boolean;
  start: Position;
  /** For a given start. Without `actions`, the verdict says why there are none. */
  solution: { actions: Action[] | null; verdict: string } | null;
  method: Method | null;
  /** Whether the layout has two captions, which may be those of two sides. */
  hasSides: boolean;
}

/** A named sequence or an alias. Its name may hold a `#` for an amount. */
interface Name {
  name: string;
  powers: Power[];
  /** If it is one motion: its moves, which each take its amount, and its rotations. */
  compound: [turns: Power[], rotations: Power[]] | null;
}

/** A turn of the whole puzzle, by the move that each move becomes. */
interface Regrip {
  name: string;
  renaming: number[];
}

interface Method {
  /** Whether the solved shape must be restored first. */
  hasShapes: boolean;
  parts: [text: string, powers: Power[]][];
  steps: { title: string; tasks: Task[] }[];
}

interface Task {
  want: Want;
  /** The first is done whose slot has a fitting piece with that twist, or else whose whole pattern shows. */
  cases: [slot: number, twist: number, parts: number[], pattern: Want[]][];
}

/** What a slot must hold. */
interface Want {
  slot: number;
  twist: number;
  /** Twists count modulo this. */
  modulus: number;
  kinds: number[];
  /** A fitting piece has the color of the piece in `like`, and not that of any in `unlike`. */
  like: number | null;
  unlike: number[];
}

interface Move {
  name: string;
  /** At most 2^53. */
  order: number;
  isRotation: boolean;
  /** For a compound turn, such as a slice, the moves that it costs. */
  parts: Power[] | null;
  /** Each slot has the twist that a piece gains on arriving there. */
  cycles: [slot: number, twist: number][][];
  /** Slots that turn with the move, though it leaves them as they were. */
  pivots: number[];
  needs: Placing[];
  motion: Motion;
  /** How it looks on a solid, if it turns whole layers of one. */
  spin: Spin | null;
  /** It is offered only while just these pins are up. */
  engagement: [label: string, pins: string[]] | null;
}

/** A name for whichever of its options the rules allow. In typed text, its index follows those of the moves. */
interface Choice {
  name: string;
  options: Power[];
  /** No position allows two of them, or two of their inverses. */
  isSure: boolean;
}

interface Spelling {
  /** Another name for its one move. With none, the amounts of its moves are written as `(1,0)`. */
  name: string | null;
  moves: number[];
  /** Whether their turns may be put in any order and added up. */
  mayAdd: boolean;
}

interface Placing {
  slot: number;
  /** A twist counts only if it matters for the kind, which it does if some rule sees it. */
  pieces: Piece[];
}

interface Metric {
  name: string;
  title: string | null;
  rule: "turn" | "step" | "listed";
  terms: [term: Action, cost: number][];
}

// The rest is from src/draw. Lengths are in pixels, with y down and angles clockwise.

interface Point {
  x: number;
  y: number;
}

interface Scene {
  width: number;
  height: number;
  marks: (Spot & { fill: string; loose: boolean })[];
  tracks: string[];
  captions: { text: string; middle: Point }[];
  pins: { text: string; middle: Point }[];
  stickers: Spot[];
  /** Where two stickers meet, if pieces are bandaged. */
  seams: { stickers: [number, number]; ends: [Point, Point] }[];
  slots: { name: string; stickers: { start: number; end: number }; twists: number }[];
  /** If the layout is a net. */
  solid: Solid | null;
}

interface Spot {
  path: string;
  middle: Point;
  room: number;
  up: number;
}

interface Face {
  fill: string;
  ink: string;
  text: string;
  dial: string;
  /** The bandaged block that its piece is a part of. */
  block: number | null;
  symbol: string | null;
}

/** How one step of a move looks. */
interface Motion {
  turns: Turn[];
  travels: Travel[];
  button: Point | null;
}

interface Turn {
  centre: Point;
  degrees: number;
  radius: number;
  marks: number[];
}

interface Travel {
  from: number;
  to: number;
  turn: number | null;
  twist: number;
}

// In space, x points right, y up and z to the front, and the solid's radius is 1.

type Vector = [x: number, y: number, z: number];

/** The scene's stickers and marks, folded. One that lies on no face is null. */
interface Solid {
  viewpoint: Vector;
  stickers: (Facet | null)[];
  marks: (Facet | null)[];
}

interface Facet {
  corners: Vector[];
  normal: Vector;
  up: Vector;
  room: number;
}

/** One step of a move. It carries the facets whose middles lie from `low` to `high` along the axis. */
interface Spin {
  axis: Vector;
  /** Clockwise, as seen from the axis's tip. */
  degrees: number;
  low: number;
  high: number;
  /** Where it takes each mark, if it turns the whole solid. */
  marks: number[] | null;
}
