import { readdirSync, readFileSync } from "node:fs";
import { augurJson } from "./support/command.js";
import { asWindowsSaves, board, boardOf, button, dropFile, expect, test } from "./support/site.js";

const shows = (page, ranks) => expect(board(page)).toHaveAttribute("data-board", ranks);
const field = (page) => page.getByLabel("Type or paste");

test("a board is set up by taps and by keys", async ({ page }) => {
  await page.goto("#ask");
  await button(page, "Empty in row 2, column 1").click();
  await button(page, "131072").click();
  await button(page, "4").click();
  await shows(page, "0000h20000000000");

  await button(page, "Empty in row 1, column 1").click();
  await page.keyboard.type("2048 256 0 16");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.type("8");
  await shows(page, "b804h20300000000");
  await page.keyboard.press("Backspace");
  await shows(page, "b804h20000000000");
});

test("marks go to the next cell, with or without spaces", async ({ page }) => {
  await page.goto("#ask");
  await button(page, "Empty in row 1, column 1").click();
  await page.keyboard.type("2,4,8,16/2;4|8, 16 / 2 | 4,,8  2");
  await shows(page, "1234123412030100");
});

test("digits that make no tile are shown as wrong, and change nothing", async ({ page }) => {
  const start = "3330000000000000";
  await page.goto(`#ask?board=${start}`);
  await button(page, "8 in row 1, column 1").click();
  await page.keyboard.type("265");
  await expect(page.getByRole("alert")).toContainText("265 is no tile");
  await shows(page, start);
  await page.keyboard.type(" 2084 204 256");
  await expect(page.locator(".tile.wrong")).toHaveText(["265", "2084", "204"]);
  await shows(page, "3338000000000000");

  await button(page, "8 in row 1, column 1").click();
  await page.keyboard.press("Backspace");
  await expect(page.locator(".tile.wrong")).toHaveText(["2084", "204"]);
  await page.keyboard.press("u");
  await shows(page, start);
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("a text's error leaves when the board changes", async ({ page }) => {
  await page.goto("#ask");
  await field(page).fill("2 4 8");
  await expect(page.getByRole("alert")).toBeVisible();
  await button(page, "64").click();
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("a chance has its interval, where that is wide", async ({ page }) => {
  const widths = [];
  for (const ranks of ["a9673584231210a1", "1100000000000000"]) {
    const native = augurJson(`hint ${ranks}`);
    await page.goto(`#ask?board=${ranks}`);
    await expect(page.getByText(native.reason)).toBeVisible();
    for (const [move, interval] of Object.entries(native.chances_ci95)) {
      if (!interval) continue;
      const [low, high] = interval;
      const text = await page.getByRole("button", { name: RegExp(`^${move}`, "i") }).textContent();
      const shown = text.match(/likely \D*([\d.]+)% to \D*([\d.]+)%/)?.slice(1);
      const ends = interval.map((end) => expect.closeTo(100 * end, 0));
      expect(shown?.map(Number)).toEqual(high - low >= 0.02 ? ends : undefined);
      widths.push(high - low);
    }
  }
  expect(Math.min(...widths)).toBeLessThan(0.02);
  expect(Math.max(...widths)).toBeGreaterThan(0.02);
});

test("a board is read in each form that `hint` reads", async ({ page }) => {
  await page.goto("#ask");
  for (const name of readdirSync("../tests/boards")) {
    const text = readFileSync(`../tests/boards/${name}`, "utf8");
    await button(page, "Clear").dispatchEvent("click");
    await field(page).fill(text);
    await shows(page, augurJson("eval greedy -", { "-": text }).board);
  }
  await field(page).fill("1 2 3 4 / 0 0 0 0 / 0 0 0 0 / 0 0 0 11");
  await expect(page.getByRole("alert")).toContainText("--ranks");
  await page.getByLabel("Its numbers are").selectOption("ranks");
  await shows(page, "123400000000000b");
  await dropFile(page, "board.txt", asWindowsSaves("1 1 0 0\n0 0 0 0\n0 0 0 0\n0 0 0 5\n"));
  await shows(page, "1100000000000005");
});

test("advice goes on with one tap a move, with undo, and is kept", async ({ page }) => {
  const start = "a987356423121020";
  await page.goto(`#ask?board=${start}`);
  const native = augurJson(`hint ${start}`);
  await expect(page.getByRole("heading", { name: `Play ${native.best}` })).toBeVisible();
  await expect(page.getByText(native.reason)).toBeVisible();

  const tiles = page.getByRole("group", { name: "The new tile" });
  await page.getByRole("button", { name: /^Left/ }).click();
  await button(tiles, "4 in row 4, column 4").click();
  await shows(page, "a987356423121202");
  await tiles.getByRole("button").first().click();
  await expect(board(page)).not.toHaveAttribute("data-board", "a987356423121202");

  const latest = await boardOf(page);
  await page.reload();
  await shows(page, latest);
  await page.keyboard.press("u");
  await button(page, "Undo").first().click();
  await shows(page, start);

  await button(page, "Share").click();
  expect(await page.getByRole("textbox", { name: "Link" }).inputValue()).toContain(start);
  await page.goto("#ask?board=1212212112122121");
  await expect(page.getByText("No move is legal")).toBeVisible();
});
