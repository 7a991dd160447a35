// Times decisions at depth 5 in Chromium and in the command, on one thread, side by side:
// `AUGUR=../target/release/augur node bench.js`, after `scripts/playground --build`.
//
// In each round the site's worker plays a seed for a while, and the command then plays the same moves.

import { chromium } from "@playwright/test";
import assert from "node:assert/strict";
import { findChromium, serveSite } from "./tests/support/browser.js";
import { atDepth, augurJson } from "./tests/support/command.js";
import { startEngine } from "./tests/support/engine.js";

const STRATEGIES = ["nneonneo", "learner"];
const DEPTH = 5;
const SEEDS = ["1", "2", "3", "4", "5"];
const MILLISECONDS = 700;

function median(numbers) {
  return numbers.toSorted((one, other) => one - other)[Math.floor(numbers.length / 2)];
}

async function round(ask, text, seed) {
  const source = { name: "s.strat", text, others: {} };
  const game = { seed, moves: "" };
  const web = await ask("decide", { source, game, milliseconds: MILLISECONDS });
  const moves = web.played.length;
  const flags = `--seed ${seed} --max-moves ${moves} --threads 1`;
  const native = augurJson(`run s.strat ${flags}`, { "s.strat": text });
  assert.equal(web.hint.board, native.board);
  return { web: web.seconds / moves, native: native.seconds / moves };
}

const site = await serveSite();
const browser = await chromium.launch({ executablePath: findChromium() });
try {
  const page = await browser.newPage();
  await page.goto(`${site.url}#review`);
  const ask = await startEngine(page);
  for (const name of STRATEGIES) {
    const text = atDepth(name, DEPTH);
    // Chromium optimises a function only once it has run for a while.
    await round(ask, text, "0");
    const rounds = [];
    for (const seed of SEEDS) rounds.push(await round(ask, text, seed));
    const micros = (side) => (1e6 * median(rounds.map((one) => one[side]))).toFixed(1);
    const ratios = rounds.map(({ web, native }) => web / native);
    const spread = `${Math.min(...ratios).toFixed(2)} to ${Math.max(...ratios).toFixed(2)}`;
    console.log(
      `${name}: ${micros("web")} µs in Chromium, ${micros("native")} µs native;`,
      `${median(ratios).toFixed(2)} times as long (${spread})`,
    );
  }
} finally {
  await browser.close();
  site.close();
}
