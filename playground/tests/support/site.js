// What all tests share. Each fails if its page throws, or asks for anything outside the site.

import { test as base, expect } from "@playwright/test";
import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import { serveSite } from "./browser.js";

export { expect };

export const test = base.extend({
  site: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern.
    async ({}, use) => {
      const site = await serveSite();
      await use(site.url);
      site.close();
    },
    { scope: "worker" },
  ],
  baseURL: ({ site }, use) => use(site),
  context: async ({ context, site }, use) => {
    const faults = [];
    context.on("weberror", (error) => faults.push(error.error().stack));
    context.on("request", (request) => {
      if (!request.url().startsWith(site)) faults.push(`fetched ${request.url()}`);
    });
    await use(context);
    expect(faults).toEqual([]);
  },
});

export const SHORT = "SEARCH { max_depth: 1 }\nCOMPONENT empty_cells as gaps { formula: count }\n";

export function button(scope, name) {
  return scope.getByRole("button", { name, exact: true });
}

export function editor(page) {
  return page.getByRole("textbox", { name: "The strategy's text" });
}

/** All of it, though the editor draws only the lines in sight. */
export async function savedFile(page) {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    button(page, "Save").click(),
  ]);
  return { name: download.suggestedFilename(), text: readFileSync(await download.path(), "utf8") };
}

export async function openPaused(page, address = "") {
  await page.goto(address || "./");
  await button(page, "Pause").click();
}

export async function write(page, text) {
  await editor(page).press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

export async function choose(page, name) {
  await page.getByRole("combobox", { name: "Strategy" }).selectOption(name);
}

export function board(page) {
  return page.locator("[data-board]").first();
}

export function boardOf(page) {
  return board(page).getAttribute("data-board");
}

export async function figure(page, name) {
  const text = await page.locator(`dt:text-is("${name}") + dd`).textContent();
  return Number(text.replaceAll(",", ""));
}

export function linkTo(text) {
  return `#write?strategy=${deflateSync(text).toString("base64url")}`;
}

export async function pickFiles(page, files) {
  const chosen = Object.entries(files).map(([name, contents]) => ({
    name,
    mimeType: "application/octet-stream",
    buffer: Buffer.from(contents),
  }));
  await page.locator("input[type=file]").setInputFiles(chosen);
}

export async function dropFile(page, name, contents) {
  const dataTransfer = await page.evaluateHandle(
    ([name, bytes]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], name));
      return transfer;
    },
    [name, [...Buffer.from(contents)]],
  );
  await page.locator("main > *:not(p)").dispatchEvent("drop", { dataTransfer });
}

/** As Windows saves text: UTF-16 with a byte order mark, and CRLF. */
export function asWindowsSaves(text) {
  return Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le");
}

/** Presses the arrow keys in turn, as fast as they can be sent, until the game is lost. */
export async function loseGame(page) {
  await expect(button(page, "New game")).toBeVisible();
  while (!(await page.getByText("Game over").isVisible())) {
    for (const key of ["Up", "Right", "Down", "Left"]) await page.keyboard.press(`Arrow${key}`);
  }
}

/** Makes the Play screen's game that of seed 1, with no move made. */
export async function openSeededGame(page) {
  await page.addInitScript(() => {
    localStorage["augur.1.played"] ??= JSON.stringify({ seed: "1", moves: "" });
  });
  await page.goto("#play");
  await expect(board(page)).toHaveAttribute("data-board", "0100000000001000");
}
