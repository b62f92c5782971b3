// The game on a phone: solutions for any position, a history that is never lost, and what the page says.

import assert from "node:assert/strict";
import { test } from "node:test";
import { output, save } from "../tools/engine.js";
import { middleOf } from "./screen.js";
import {
  assertAccessible,
  drag,
  json,
  moveButtons,
  play,
  press,
  puz,
  state,
  swipe,
  tap,
  type,
  wheel,
} from "./support.js";

const phone = (...args) => play(args, { isPhone: true });
const steps = (page) => page.locator("#steps li").allTextContents();

/** Asks for a solution, and does all of it. */
async function solve(page) {
  await tap(page, "Solve");
  const moves = await steps(page);
  await page.locator("#steps li").last().dispatchEvent("click");
  return moves;
}

for (const { name } of json("list").puzzles) {
  test(`${name} solves its own scramble, after further moves`, async () => {
    const page = await phone(name);
    await tap(page, "Scramble");
    for (const nth of [0, -1]) await page.locator('#moves button:visible:not([aria-disabled="true"])').nth(nth).tap();
    const before = await state(page);
    if (before.status.startsWith("Solved")) return;
    await solve(page);
    const { status, played } = await state(page);
    assert.equal(status, "Solved!", before.position);
    // Only a puzzle of stickers has no steps.
    assert.equal(await page.locator("#hint").count(), ["gigaminx", "nxnxn"].includes(name) ? 0 : 1);
    assert.ok(played.length > before.played.length);
  });
}

test("the engine agrees that the page's solution solves", async () => {
  const page = await phone("trio-both");
  await tap(page, "Scramble");
  const { position } = await state(page);
  const moves = await solve(page);
  assert.equal(json("explain", "trio-both", `(${moves.join(" ")})'`).position, position);
});

for (const [what, definition] of Object.entries({
  "a one-way metric": "orbit o { a..e }\nmove R = (a..d)\nmove U = (c d e)\nmetric ratchet = R U",
  "a metric of longer terms": "orbit o { a..e }\nmove R = (a..d)\nmove U = (c d e)\nmetric pairs = (R U) (U R2)",
  "a ring of alike pieces": "orbit o { 1..6 }\ncolors o = red*2 blue red blue*2\nmove R = (1..6)",
  "a rotation": "orbit o { 1..6 }\nrotation y = (1..6)\nmove S = (1 2)\nmove T = (2..6)\nforbid 1 in 4",
  "a method for a part": 'include "floppy"\nstage "Corners" = solve { corners }',
})) {
  test(`a position is solved with ${what}`, async () => {
    const page = await phone(puz(definition));
    await tap(page, "Scramble");
    await page.locator('#moves button:not([aria-disabled="true"])').last().tap();
    if (!(await state(page)).status.startsWith("Solved")) await solve(page);
    assert.equal((await state(page)).status, "Solved!");
  });
}

test("hints lead through the method's stages, also after a slip", async () => {
  const page = await phone("turnstile", "--scramble", "R2 L' R3 L R' L2 R L3 R2' L R3 L'");
  await tap(page, "Hint");
  assert.equal(await page.locator("#board .ring").count(), 2);
  const titles = [];
  for (let nth = 0; nth < 40 && (await state(page)).status !== "Solved!"; nth++) {
    const [, title, moves] = /^(.*) \(step [\d.]+\)\. .*: (.*)$/.exec(await page.textContent("#verdict"));
    titles.push(title);
    await type(page, nth === 2 ? "L R" : moves);
  }
  assert.equal((await state(page)).status, "Solved!");
  const stages = json("method", "turnstile").stages.map(({ title }) => title);
  assert.deepEqual([...new Set(titles)], stages);
});

test("a solution follows the player, and discards nothing", async () => {
  const page = await phone("dualcircle", "--cycles", "(i+3)");
  const given = await steps(page);
  for (const name of ["R", "B", "R", "B"]) await tap(page, name);
  const strayed = await state(page);
  assert.notDeepEqual(await steps(page), given);
  await page.locator("#back").dispatchEvent("click");
  await page.keyboard.press("ArrowLeft");
  assert.deepEqual(await state(page), strayed);
  const [first] = await steps(page);
  await tap(page, "Next");
  assert.equal((await state(page)).played, `${strayed.played} ${first}`);
  await tap(page, "Back");
  assert.deepEqual(await state(page), strayed);
});

test("Reset, Scramble and Start are undone, and a reload keeps the game", async () => {
  const page = await phone("turnstile", "--scramble", "L R");
  for (const name of ["L", "L", "R'"]) await tap(page, name);
  const before = await state(page);
  for (const name of ["Reset", "Scramble", "Start"]) {
    await tap(page, name);
    assert.notDeepEqual(await state(page), before);
    await tap(page, "Undo");
    assert.deepEqual(await state(page), before);
  }
  await page.reload();
  assert.deepEqual([await state(page), before.counts], [before, { turn: 2, step: 3 }]);
  await tap(page, "Undo");
  assert.equal((await state(page)).played, "L L");
});

test("a shared piece follows the drag, whichever half is pressed", async () => {
  const page = await phone("turnstile");
  const [from, width] = [await middleOf(page, "e1"), (await page.locator("#board svg").boundingBox()).width];
  for (const pull of [swipe, drag]) {
    for (const aside of [-0.03, 0.03]) {
      for (const [slot, move] of Object.entries({ e10: "R", e6: "L'", e9: "R'", e2: "L" })) {
        const to = await middleOf(page, slot);
        const along = (share) => ({
          x: from.x + aside * width + share * (to.x - from.x),
          y: from.y + share * (to.y - from.y),
        });
        await pull(page, [0, 0.2, 0.4, 0.7, 1].map(along));
        assert.equal((await state(page)).played, move, `from ${aside} to ${slot}`);
        await page.keyboard.press("Control+z");
      }
    }
  }
});

test("a slip across a hub is a tap", async () => {
  const page = await phone("turnstile");
  const { x, y } = (await wheel(page, "L")).centre;
  const slip = [-5, -2, 2, 5].map((by) => ({ x: x + by, y: y + 1 }));
  await swipe(page, slip);
  await drag(page, slip);
  assert.equal((await state(page)).played, "L L");
});

test("a page says what the puzzle is, and shows and explains the goal", async () => {
  const page = await phone("dualcircle", "--scramble", "R B");
  assert.match(await page.textContent("#summary"), /linked like two rings of a chain/);
  assert.match(await page.textContent("#goal"), /look as in this picture.*A digit on a piece counts/);
  assert.equal(await page.locator("#goal text").count(), 0);
  // Each ring's section lies within the other ring.
  for (const [slot, across] of [
    ["a", "gj"],
    ["g", "ad"],
  ]) {
    const [own, ...ends] = await Promise.all([slot, ...across].map((each) => middleOf(page, each)));
    assert.ok((own.x - ends[0].x) * (own.x - ends[1].x) < 0);
  }
  const other = await phone(
    puz("orbit o { 1..4 }\ncolors o = red*2 blue*2\ninterchangeable red blue\nmove R = (1..4)"),
  );
  assert.match(await other.textContent("#summary"), /has 4 pieces\. Its one move is R\./);
  assert.match(await other.textContent("#goal"), /does not matter which of red and blue lies where/);
});

for (const [puzzle, ...sequences] of [
  ["3x3x3", "Rw2", "M", "[R, U]", "r U R' // pair", "1. [F: [R, U]]2 (R U)*3", "2R2 . M’ E2 S", "3Rw' x (R U) × 2"],
  ["turnstile", "upper", "[L2: lower]' swap2", "LRL'R'", "L^-2 R2^2 # done"],
  ["clock", "UR3+ DR2- y2 ALL1+ UR DL", "(y2 U4+ y2) z L1-"],
  ["megaminx", "R++ D-- U'"],
  ["square1", "(1,0)/(-3,3)/ // first"],
]) {
  test(`${puzzle} is typed as the command reads it`, async () => {
    const page = await phone(puzzle);
    for (const sequence of sequences) {
      await tap(page, "Reset");
      await page.locator("#typed").fill(sequence);
      await tap(page, "Do");
      const { played, counts } = await state(page);
      const [asTyped, asPlayed] = [sequence, played].map((each) => json("explain", puzzle, each));
      assert.notEqual(played, "", sequence);
      assert.equal(asPlayed.position, asTyped.position, sequence);
      if (!/RL|U\)/.test(sequence) && puzzle === "3x3x3") assert.equal(counts.turn, asTyped.lengths.turn, sequence);
    }
  });
}

test("lines that are pasted keep their moves and lose their comments", async () => {
  const page = await phone("turnstile");
  await page.locator("#typed").evaluate((input) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text", "1. L R // first\r\n2. L2 # second\r\n");
    input.dispatchEvent(new ClipboardEvent("paste", { clipboardData, cancelable: true }));
  });
  await tap(page, "Do");
  assert.equal((await state(page)).played, "L R L2");
});

test("the Clock has pins and hands, and the pins choose its few buttons", async () => {
  const page = await phone("clock");
  const offered = () => page.locator("#moves button:visible").allTextContents();
  assert.deepEqual(await offered(), ["Front +1", "Front −1"]);
  for (const pin of ["a", "c", "d"]) await page.locator(`[data-pin="${pin}"]`).first().tap();
  assert.equal((await offered()).length, 4);
  await tap(page, "Front +1");
  const { x, y } = await middleOf(page, "UR");
  await page.touchscreen.tap(x, y);
  await swipe(
    page,
    [0, 10, 20, 30]
      .map((it) => (it * Math.PI) / 180)
      .map((it) => ({ x: x + 22 * Math.sin(it), y: y - 22 * Math.cos(it) })),
  );
  assert.equal((await state(page)).position, json("explain", "clock", "UR3+").position);
  assert.equal((await page.locator("[data-sticker]").allTextContents()).join(""), "");
  await assertAccessible(page);
});

test("the Bicube's pairs have no line between them, wherever they go", async () => {
  const page = await phone("bicube");
  const joined = () =>
    page
      .locator('.seams line:not([stroke="none"])')
      .evaluateAll((all) => all.map((it) => `${it.getAttribute("x1")} ${it.getAttribute("y1")}`));
  // Seven pairs of a corner and an edge show on two faces, and four with a center on one. D and B add two.
  const solved = await joined();
  assert.equal(solved.length, 20);
  await tap(page, "U");
  const turned = await joined();
  assert.ok(turned.length === 20 && `${turned}` !== `${solved}`);
  await page.locator('#moves [aria-disabled="true"]').first().tap({ force: true });
  const [, ...slots] = /pieces in (\w+) and (\w+)/.exec((await state(page)).status);
  assert.deepEqual((await page.locator("#board .labels text").allTextContents()).sort(), slots.sort());
});

test("the 8-puzzle has four buttons, and refuses without numbers of cells", async () => {
  const page = await phone("8-puzzle");
  assert.equal((await moveButtons(page)).length, 4);
  const [far, near] = [await middleOf(page, "1"), await middleOf(page, "6")];
  await page.touchscreen.tap(far.x, far.y);
  assert.equal((await state(page)).status, "That move is not possible here.");
  await page.touchscreen.tap(near.x, near.y);
  assert.equal((await state(page)).played, "U");
});

test("a file with a placeholder for its name is titled by the file", async () => {
  const file = save(
    "tws",
    output("convert", "floppy", "--to", "tws").replace(/^Name .*/m, "Name PuzzleGeometryPuzzle"),
  );
  assert.equal(await (await phone(file)).textContent("h1"), /(\d+)\.tws$/.exec(file)[1]);
});

test("the board stays in sight of the solution's buttons", async () => {
  const page = await phone("trio", "--scramble", "L R U");
  await page.locator("#typed").evaluate((input) => input.scrollIntoView({ block: "end" }));
  await page.mouse.wheel(0, 60);
  await tap(page, "Next");
  const [board, next] = await Promise.all(["#board svg", "#next"].map((it) => page.locator(it).boundingBox()));
  assert.ok(await page.evaluate(() => scrollY > 0));
  assert.ok(board.y >= 0 && board.y + board.height <= next.y && next.y + next.height <= page.viewportSize().height);
});

test("both sides of Trio are as large as one, and have their letters", async () => {
  const size = async (page) => (await page.locator('[data-sticker="0"]').boundingBox()).width;
  const alone = await size(await phone("trio"));
  const page = await phone("trio-both");
  assert.ok((await size(page)) > 0.85 * alone);
  await tap(page, "Show: Back");
  const board = await page.locator("#board svg").boundingBox();
  const letters = await page
    .locator(".names > text")
    .evaluateAll((all) => all.map((it) => [it.textContent, it.getBoundingClientRect().toJSON()]));
  const shown = letters.filter(([, { x }]) => board.x < x && x < board.x + board.width);
  assert.deepEqual(
    shown.map(([name]) => name),
    ["L", "R", "U"],
  );
  const [[, { x, y, width, height }]] = shown;
  await page.touchscreen.tap(x + width / 2, y + height / 2);
  assert.equal((await state(page)).played, "L");
  await press(page, "Show: Front");
});
