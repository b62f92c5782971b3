import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, afterEach } from "node:test";
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import { launch } from "../tools/chromium.js";
import { output, save } from "../tools/engine.js";

const browser = await launch();
const desktop = await browser.newPage({ offline: true });
const phone = await browser.newPage({
  offline: true,
  viewport: { width: 360, height: 700 },
  hasTouch: true,
  isMobile: true,
});
after(() => browser.close());

// Any error, dialog or request for a second file fails the test.
const faults = [];
afterEach(() => assert.deepEqual(faults.splice(0), []));
for (const page of [desktop, phone]) {
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  page.on("request", (request) => request.isNavigationRequest() || faults.push(request.url()));
}

export const json = (...args) => JSON.parse(output(...args, "--format", "json"));
export const puz = (text) => save("puz", text);

/** Loads `url` afresh. New windows are slow, so it takes the place of the last page. */
export async function visit(url, { isPhone = false, colorScheme = "light", reducedMotion = "reduce" } = {}) {
  const page = isPhone ? phone : desktop;
  await page.emulateMedia({ colorScheme, reducedMotion });
  const isOpen = url.split("#")[0] === page.url().split("#")[0];
  await page.goto(isOpen ? pathToFileURL(save("html", readFileSync(new URL(url)))).href + new URL(url).hash : url);
  return page;
}

export const show = (html, options) => visit(pathToFileURL(save("html", html)).href, options);
export const play = (args, options) => show(output("play", ...args), options);

export const state = (page) =>
  page.evaluate(() => {
    const text = (id) => document.getElementById(id).textContent;
    const counts = [...document.querySelectorAll("[data-metric]")].map(({ dataset, textContent }) => [
      dataset.metric,
      textContent === "–" ? null : Number(textContent),
    ]);
    return {
      status: text("status"),
      position: text("position"),
      played: text("played"),
      counts: Object.fromEntries(counts),
    };
  });

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

export const tap = (page, name) => page.getByRole("button", { name, exact: true }).tap();

export const type = (page, text) =>
  page.evaluate((value) => {
    const input = document.getElementById("typed");
    input.value = value;
    input.form.requestSubmit();
  }, text);

export const moveButtons = (page) => page.locator("#moves bdi").allTextContents();

/** `count` of `choices`, the same in every run. */
export function seeded(choices, count) {
  let seed = 1;
  return Array.from({ length: count }, () => {
    seed = (seed * 48271) % 2147483647;
    return choices[seed % choices.length];
  });
}

/** `L2' R` as `L'`, `L'`, `R`, for moves whose names have no digits. */
export const singleSteps = (sequence) =>
  sequence.split(" ").flatMap((term) => {
    const [, name, size, prime] = /^(\D+?)(\d*)('?)$/.exec(term);
    return Array(Number(size || 1)).fill(name + prime);
  });

/** Where a move turns on the screen: its centre, and points on the circle of its farthest sticker. */
export async function wheel(page, name) {
  const { centre, rim, degrees } = await page.evaluate((name) => {
    const { moves, scene } = JSON.parse(document.getElementById("puzzle").textContent);
    const { turns, travels } = moves.find((move) => move.name === name).motion;
    const matrix = document.querySelector("#board svg").getScreenCTM();
    const onScreen = ({ x, y }) => new DOMPoint(x, y).matrixTransform(matrix).toJSON();
    const others = moves.filter((move) => move.name !== name).flatMap((move) => move.motion.travels);
    const own = travels.find(({ from, turn }) => turn === 0 && !others.some((other) => other.from === from));
    return { ...turns[0], centre: onScreen(turns[0].centre), rim: onScreen(scene.stickers[own.from].middle) };
  }, name);
  const after = (steps) => {
    const angle = Math.atan2(rim.y - centre.y, rim.x - centre.x) + (steps * degrees * Math.PI) / 180;
    const radius = Math.hypot(rim.y - centre.y, rim.x - centre.x);
    return { x: centre.x + radius * Math.cos(angle), y: centre.y + radius * Math.sin(angle) };
  };
  const arc = (steps) => [0, 0.1, 0.4, 0.7, 1].map((share) => after(share * steps));
  return { centre, arc };
}

export async function drag(page, [first, ...later]) {
  await page.mouse.move(first.x, first.y);
  await page.mouse.down();
  for (const { x, y } of later) await page.mouse.move(x, y);
  await page.mouse.up();
}

export async function swipe(page, points) {
  const session = await page.context().newCDPSession(page);
  for (const [nth, point] of points.entries()) {
    await session.send("Input.dispatchTouchEvent", { type: nth ? "touchMove" : "touchStart", touchPoints: [point] });
  }
  await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

/** The picture that `selector` finds has the outlines, colors and words that `draw` gives for `args`. */
export async function assertDrawnAs(page, selector, ...args) {
  const [shown, drawn] = await page.locator(selector).evaluate(
    (picture, svg) =>
      [picture, new DOMParser().parseFromString(svg, "image/svg+xml")].map((root) => {
        const shapes = [...root.querySelectorAll("path")].map((path) =>
          ["d", "fill"].map((it) => path.getAttribute(it)),
        );
        const words = [...root.querySelectorAll("text")].filter((text) => !text.closest(".symbol, .names"));
        return [...shapes.map(String), ...words.map((text) => text.textContent.trim())].sort();
      }),
    output("draw", "--view", "net", ...args),
  );
  assert.ok(drawn.length > 0);
  assert.deepEqual(shown, drawn);
}

export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => axe.run({ resultTypes: ["violations"] }));
  assert.deepEqual(
    violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
    [],
  );
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  assert.ok(width <= page.viewportSize().width, `the page is ${width} pixels wide`);
}
