// These are also the tests of the library's vector code for WebAssembly.

import { atDepth, augurJson, augurJsonLines } from "./support/command.js";
import { startEngine } from "./support/engine.js";
import { boardOf, button, expect, figure, linkTo, openPaused, test } from "./support/site.js";

const LARGEST_SEED = String(2n ** 64n - 1n);
const GAMES = [
  { name: "random", depth: 1, seed: LARGEST_SEED, moves: 50 },
  { name: "nneonneo", depth: 5, seed: "2", moves: 500 },
  { name: "learner", depth: 3, seed: "3", moves: 3000 },
];

for (const { name, depth, seed, moves } of GAMES) {
  test(`seed ${seed} gives the command's game of ${name} at depth ${depth}`, async ({ page }) => {
    const text = atDepth(name, depth);
    await openPaused(page, linkTo(text));
    await page.getByLabel("Seed").fill(seed);
    await page.getByLabel("Seed").press("Enter");
    await expect.poll(() => page.evaluate(() => localStorage["augur.1.watched"])).toContain(seed);
    await page.getByLabel("Speed").selectOption("Fastest");
    await button(page, "Play").click();
    await expect.poll(() => figure(page, "Moves")).toBeGreaterThan(moves);
    await button(page, "Pause").click();

    // A reload shows that the game is kept, and leaves it standing still.
    await page.goto("#play");
    await page.reload();
    await page.getByRole("link", { name: "Write" }).click();
    await expect.poll(() => figure(page, "Moves")).toBeGreaterThan(moves);
    const flags = `--seed ${seed} --max-moves ${await figure(page, "Moves")}`;
    const native = augurJson(`run s.strat ${flags}`, { "s.strat": text });
    expect([await boardOf(page), await figure(page, "Score")]).toEqual([
      native.board,
      native.score,
    ]);
  });
}

test("values are the command's to the last bit", async ({ page }) => {
  await page.goto("#review");
  const ask = await startEngine(page);
  const sourceOf = (text) => ({ name: "s.strat", text, others: {} });
  const opening = { seed: "5", moves: "" };
  const request = { source: sourceOf(atDepth("learner", 1)), game: opening, milliseconds: 60_000 };
  const { played } = await ask("decide", request);
  const moves = played.map((move) => move[0]).join("");

  const players = [
    ...[1, 2, 3, 5, 7].map((depth) => atDepth("nneonneo", depth)),
    ...[1, 3, 5].map((depth) => atDepth("learner", depth)),
    atDepth("snake", 6),
    atDepth("any-corner", 5),
    "IMPORT champion",
  ];
  for (const text of players) {
    const hints = [];
    for (const share of [0, 0.01, 0.1, 0.3, 0.5, 0.7, 0.9, 0.9995]) {
      const game = { ...opening, moves: moves.slice(0, share * moves.length) };
      hints.push((await ask("decide", { source: sourceOf(text), game, milliseconds: 0 })).hint);
    }
    const files = { "s.strat": text, "-": hints.map((hint) => hint.board).join("\n") };
    const essence = ({ best, values, nodes, why }) => ({ best, values, nodes, why });
    const native = augurJsonLines("hint s.strat --why --boards -", files);
    expect(hints.map(essence), text).toEqual(native.map(essence));
  }

  // Tiles from 32768 up take another path through the search.
  for (const board of ["a987356423121020", "gfed9abc35641210"]) {
    const { chances, reason } = augurJson(`hint ${board}`);
    expect(await ask("advise", board)).toMatchObject({ chances, reason });
  }
});
