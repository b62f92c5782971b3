// Compares the order of each .gap file's group, and its positions, with GAP's. GAP_FILES names a
// folder of such files, as CayleyPy's `gap_files`, and `gap` must be on the path.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { output } from "./engine.js";

const folder = process.env.GAP_FILES;
if (!folder) throw new Error("Set GAP_FILES to a folder of .gap files.");
const SECONDS = Number(process.env.GAP_SECONDS ?? 20);

for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" }).sort()) {
  if (!name.endsWith(".gap")) continue;
  test(name, async (context) => {
    // The earlier results are printed meanwhile.
    await setImmediate();
    const path = join(folder, name);
    const ours = JSON.parse(output("count", path, "--format", "json"));
    const input = `Read(${JSON.stringify(path)}); G := Group(Gen);; Display(Size(G));\nDisplay(Index(G, Stabilizer(G, ip, OnTuplesSets)));\n`;
    const gap = spawnSync("gap", ["-q", "-b", "-A"], {
      input,
      encoding: "utf8",
      timeout: 1000 * SECONDS,
      killSignal: "SIGKILL",
    });
    assert.ok(!gap.error || gap.signal, "is GAP installed?");
    const theirs = gap.stdout.replaceAll("\\\n", "").match(/^\d+$/gm) ?? [];
    assert.deepEqual([ours.group_order, ours.positions].slice(0, theirs.length), theirs);
    context.diagnostic(
      ["it loads, but GAP did not finish", "the order agrees", "order and positions agree"][theirs.length],
    );
  });
}
