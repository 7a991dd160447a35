import { readFileSync } from "node:fs";
import { augurJson, recordOf } from "./support/command.js";
import { asWindowsSaves, board, boardOf, button, dropFile, expect, test } from "./support/site.js";
import { figure, loseGame, openSeededGame, pickFiles, savedFile } from "./support/site.js";

test("a game goes by keys and swipes, with hints and undo, and is kept", async ({ page }) => {
  await openSeededGame(page);
  await page.keyboard.press("ArrowUp");
  await expect(board(page)).toHaveAttribute("data-board", "1100100000000000");
  const box = await board(page).boundingBox();
  await page.mouse.move(box.x + 20, box.y + 50);
  await page.mouse.down();
  await page.mouse.move(box.x + 150, box.y + 60, { steps: 5 });
  await page.mouse.up();
  await expect.poll(() => figure(page, "Moves")).toBe(2);
  const after = await boardOf(page);
  expect(after).toMatch(/^...2...1/);

  await page.reload();
  await expect(board(page)).toHaveAttribute("data-board", after);
  await page.keyboard.press("h");
  await expect(page.getByText(augurJson(`hint ${after}`).reason)).toBeVisible();
  await button(page, "New game").click();
  await expect.poll(() => figure(page, "Moves")).toBe(0);
  await button(page, "Bring it back").click();
  await page.keyboard.press("u");
  await expect(board(page)).toHaveAttribute("data-board", "1100100000000000");
});

test("tiles slide from where they were, unless less motion is asked for", async ({ page }) => {
  await openSeededGame(page);
  await page.keyboard.press("ArrowUp");
  const slid = page.locator(".cell").first().locator(".tile.slides");
  await expect(slid).toHaveCSS("--rows", "3");
  await expect(slid).toHaveCSS("animation-duration", "0s");
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await expect(slid).not.toHaveCSS("animation-duration", "0s");
});

test("one's own game gets the command's review, and a drill", async ({ page }) => {
  await openSeededGame(page);
  await loseGame(page);
  const files = { "game.jsonl": (await savedFile(page)).text };
  const native = augurJson("review game.jsonl", files);
  expect(native.score).toBe(await figure(page, "Score"));

  await button(page, "See what went wrong").click();
  const review = page.getByRole("region", { name: "The review" });
  await expect(review).toContainText(`turning point: move ${native.turning_point},`);
  await expect(button(review, "Practise this")).toHaveCount(Math.min(native.episodes.length, 8));

  await button(review, "Practise all").click();
  const drill = page.getByRole("dialog", { name: "Drill" });
  const { best } = augurJson(`hint ${await boardOf(drill)}`);
  await page.keyboard.press(`Arrow${best[0].toUpperCase()}${best.slice(1)}`);
  await expect(drill).toContainText("Correct");
  await page.keyboard.press("Enter");
  await expect(drill).toContainText("Find the best move");
  await page.keyboard.press("Escape");

  await button(review, "Ask about this board").click();
  const turning = native.mistakes.find((mistake) => mistake.move === native.turning_point);
  await expect(board(page)).toHaveAttribute("data-board", turning.board);
});

test("records and replays are reviewed, and damaged ones get a message", async ({ page }) => {
  await page.goto("#review");
  const review = page.getByRole("region", { name: "The review" });
  await dropFile(page, "verse.txt", asWindowsSaves("replay_$,ƒhA\n"));
  await expect(review).toContainText("12 points");

  const record = readFileSync("../tests/stored/v1/record.jsonl", "utf8");
  await pickFiles(page, { "two.jsonl": record + recordOf("greedy --seed 1 --max-moves 30") });
  await page.getByRole("spinbutton").fill("2");
  await page.getByRole("spinbutton").press("Enter");
  await expect(review).toContainText("in 30 moves");

  await pickFiles(page, { "cut.jsonl": record.slice(0, 200) });
  await expect(page.getByRole("alert")).toContainText("cut.jsonl, line 1");
  await page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(70_000_000)], "huge.jsonl"));
    dispatchEvent(new DragEvent("drop", { dataTransfer }));
  });
  await expect(page.getByRole("alert")).toContainText("larger than the limit of 64 MB");
});
