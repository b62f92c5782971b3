// Joins the game to the page.

import { spell } from "./actions.js";
import { followAddress } from "./address.js";
import { Animator } from "./animation.js";
import { Board } from "./board.js";
import { settle } from "./choices.js";
import { addCounts, addMoves } from "./controls.js";
import { byId, setAvailable } from "./dom.js";
import { Game } from "./game.js";
import { addSolid } from "./grasp.js";
import { Refusal, writePosition } from "./notation.js";
import { followPointer } from "./pointer.js";
import { readSequence, withoutAsides } from "./reader.js";
import { attempt } from "./rules.js";
import { addSides } from "./sides.js";
import { addSolution } from "./solution.js";
import { scramble } from "./solver.js";
import { writePlayed } from "./spelling.js";
import { addViewer } from "./viewer.js";

/** @type {(text: string, tone: string) => void} */
function say(text, tone) {
  byId("status").textContent = text;
  byId("status").className = tone;
}

/**
 * Runs `task`, and tells the player if it is refused. The `board` points out the slots that this names.
 * @type {(board: Board, task: () => void, lead?: string) => void}
 */
function orExplainOn(board, task, lead = "") {
  try {
    task();
  } catch (error) {
    if (!(error instanceof Refusal || error instanceof URIError)) throw error;
    const message = error instanceof Refusal ? error.message : "";
    say(lead + message, "refused");
    const named = [...message.matchAll(/ (?:in|and) ([^\s,.]+)/g)].map(([, name]) => name);
    const { slots } = board.puzzle.scene;
    board.pointAt([...slots.keys()].filter((slot) => named.includes(slots[slot].name)));
  }
}

/** @param {Game} game */
function showState(game) {
  const { puzzle, played, entries, undone } = game;
  const isSolved = game.isSolved();
  say(isSolved ? `Solved${played.length > 0 ? "!" : ""}` : "Not solved", isSolved ? "solved" : "");
  byId("played").textContent = writePlayed(puzzle, played);
  byId("position").textContent = writePosition(puzzle, game.upright());
  setAvailable(byId("undo"), entries.length > 1);
  setAvailable(byId("redo"), undone.length > 0);
}

/** @param {Puzzle} puzzle */
function start(puzzle) {
  const board = new Board(puzzle);
  const animator = new Animator(board);
  byId("board").append(board.element);
  const game = new Game(puzzle, (before, powers) => {
    animator.run(before, powers);
    for (const [move] of powers.slice(-1)) board.pins.setFor(move);
    for (const update of updates) update();
  });
  /** @type {(task: () => void, lead?: string) => void} */
  const orExplain = (task, lead) => orExplainOn(board, task, lead);
  /** @type {(powers: Power[]) => void} */
  const request = (powers) => orExplain(() => game.play(spell(puzzle, powers)));
  /** @type {(() => void)[]} */
  const updates = [
    () => showState(game),
    () => board.showMarks(game.played.flat()),
    addMoves(game, board.pins, request, (action) => orExplain(() => game.play([action]))),
    addCounts(game),
    addSolution(game, board),
  ];
  /** @type {(power: Power) => boolean} */
  const isPossible = (power) => typeof attempt(puzzle, game.position, [power]) !== "string";
  for (const follow of [followPointer, addSolid]) follow(animator, isPossible, (power) => request([power]));
  byId("scramble").addEventListener("click", () => scramble(game));
  byId("undo").addEventListener("click", () => game.undo());
  byId("redo").addEventListener("click", () => game.redo());
  byId("reset").addEventListener("click", () => game.begin(puzzle.solved[0]));
  const labels = /** @type {HTMLInputElement} */ (byId("labels"));
  labels.addEventListener("change", () => board.showLabels(labels.checked));
  board.showLabels(labels.checked);

  const typed = /** @type {HTMLInputElement} */ (byId("typed"));
  const samples = [puzzle.actions[0], puzzle.actions.at(-1)].flatMap((each) =>
    each ? writePlayed(puzzle, [each]) : [],
  );
  typed.placeholder = `Type moves: ${samples.join(" ")}`;
  byId("typing").addEventListener("submit", (event) => {
    event.preventDefault();
    orExplain(() => {
      game.play(spell(puzzle, settle(puzzle, game.position, readSequence(puzzle, typed.value))));
      typed.value = "";
    });
  });
  // A field of one line would join the lines, and the first comment would swallow the rest.
  typed.addEventListener("paste", (event) => {
    const text = event.clipboardData?.getData("text") ?? "";
    if (!/[\r\n]/.test(text)) return;
    event.preventDefault();
    typed.setRangeText(withoutAsides(puzzle, text), typed.selectionStart ?? 0, typed.selectionEnd ?? 0, "end");
  });
  followAddress(game, updates, orExplain);
  addSides(board);
  addViewer(puzzle);
}

start(JSON.parse(byId("puzzle").textContent));
