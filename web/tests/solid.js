// A solid in perspective: what it shows, and drags on it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { output } from "../tools/engine.js";
import { assertAccessible, drag, play, press, puz, show, state, swipe, tap, type } from "./support.js";

const drawn = (page) => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));

/** The middle on the screen, and the color, of each sticker that shows on the solid. Stickers are as `--labels` names them. */
async function visible(page) {
  await drawn(page);
  return page.evaluate(() => {
    const { slots } = JSON.parse(document.getElementById("puzzle").textContent).scene;
    const entries = [...document.querySelectorAll("#solid [data-facet]")].flatMap(({ dataset, firstChild }) => {
      const slot = slots.find(({ stickers }) => dataset.facet < stickers.end);
      const corners = firstChild
        .getAttribute("d")
        .slice(1, -1)
        .split("L")
        .map((it) => it.split(" ").map(Number));
      const [x, y] = [0, 1].map((axis) => corners.reduce((sum, it) => sum + it[axis], 0) / corners.length);
      const onScreen = new DOMPoint(x, y).matrixTransform(firstChild.getScreenCTM());
      const name = slot ? `${slot.name}+${dataset.facet - slot.stickers.start}` : `mark ${dataset.facet}`;
      return [[name, { x: onScreen.x, y: onScreen.y, fill: firstChild.getAttribute("fill") }]];
    });
    return Object.fromEntries(entries);
  });
}

const line = (from, to, share = 1) =>
  [0, 0.2, 0.5, 1].map((it) => ({
    x: from.x + it * share * (to.x - from.x),
    y: from.y + it * share * (to.y - from.y),
  }));

test("a drag on a solid turns the layer that goes its way", async () => {
  // On the front face, to the left and upwards.
  for (const [name, from, to, played] of [
    ["3x3x3", "URF+2", "UFL+1", "U"],
    ["3x3x3", "DFR+1", "URF+2", "R"],
    ["3x3x3", "UFL+1", "DLF+2", "L"],
    ["4x4x4", "Fdr+0", "Fur+0", "Rw"],
    ["kilominx", "U_R_F+2", "U_F_L+1", "U"],
    ["nxnxn", "F4_4+0", "F2_4+0", "2R"],
  ]) {
    const page = await play([name]);
    const stickers = await visible(page);
    await drag(page, line(stickers[from], stickers[to], name === "4x4x4" ? 2 : 1));
    assert.equal((await state(page)).played, played, `${name} ${from}`);
  }
});

test("the solid shows the colors of the net, also its centers after a rotation", async () => {
  const page = await play(["3x3x3"]);
  const before = await visible(page);
  assert.equal(Object.keys(before).length, 27);
  await type(page, "x");
  const fills = Object.values(await visible(page)).map(({ fill }) => fill);
  const [red, green, yellow] = ["#d93a32", "#2fa452", "#f8d81c"];
  assert.deepEqual(fills.sort(), [green, red, yellow].flatMap((it) => Array(9).fill(it)).sort());
});

test("a drag beside the solid shows its back, and plays nothing", async () => {
  const page = await play(["fto"]);
  const [before, box] = [await visible(page), await page.locator("#solid svg").boundingBox()];
  const start = { x: box.x + box.width / 2 - box.height / 2 + 3, y: box.y + 3 };
  await drag(page, line(start, { x: start.x + box.height, y: start.y }));
  assert.ok(Object.keys(await visible(page)).some((name) => !(name in before)));
  assert.equal((await state(page)).played, "");
  await assertAccessible(page);
});

test("every move and rotation of a solid from cuts turns whole layers", () => {
  const prism = puz("solid prism 5\ncut sides depth 0.25\ncut U into 3");
  for (const name of ["cuboid", "dino", "floppy", "fto", "helicopter", "kilominx", "pyraminx", "skewb", prism]) {
    const { moves } = JSON.parse(/id="puzzle"[^>]*>(.*?)<\/script>/s.exec(output("play", name))[1]);
    for (const { name: move, order, spin } of moves)
      assert.equal(Math.abs(spin?.degrees), 360 / order, `${name} ${move}`);
  }
});

test("a bandage blocks a drag on the solid", async () => {
  const page = await play([puz("solid cube\ncut faces into 2\nbandage URF DFR")]);
  const stickers = await visible(page);
  await drag(page, line(stickers["URF+2"], stickers["UFL+1"], 1.5));
  assert.match((await state(page)).status, /U is not possible/);
  await press(page, "R");
  assert.equal((await state(page)).played, "R");
});

test("a phone shows the solid or the net", async () => {
  const page = await play(["3x3x3"], { isPhone: true });
  const stickers = await visible(page);
  await swipe(page, line(stickers["URF+2"], stickers["UFL+1"]));
  assert.equal((await state(page)).played, "U");
  const areShown = () => Promise.all(["#solid svg", "#board svg"].map((it) => page.locator(it).isVisible()));
  assert.deepEqual(await areShown(), [true, false]);
  await tap(page, "Show the net");
  assert.deepEqual(await areShown(), [false, true]);
  await assertAccessible(page);
});

test("a family's page has its charts", async () => {
  const page = await show(output("analyze", "pancakes", "--set", "n=1..6", "--format", "html"), { isPhone: true });
  assert.deepEqual((await page.locator(".chart circle title").allTextContents()).slice(5, 10), [
    ...[1, 3, 4, 5, 7].map((diameter, nth) => `Diameter at ${nth + 2}: ${diameter}`),
  ]);
  await assertAccessible(page);
});
