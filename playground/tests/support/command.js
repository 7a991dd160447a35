// The `augur` command, which the playground must agree with.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

/**
 * Its stdout, or the `output` file that it writes. It runs in a new folder that holds `files`, by
 * name, and no solved tables. The file `-` is its stdin.
 */
export function augur(words, files = {}, output = null) {
  const folder = mkdtempSync(join(tmpdir(), "augur-playground-"));
  try {
    for (const [name, contents] of Object.entries(files)) {
      writeFileSync(join(folder, name), contents);
    }
    const printed = execFileSync(resolve(process.env.AUGUR), words.split(" "), {
      cwd: folder,
      env: { ...process.env, AUGUR_CACHE: folder },
      input: files["-"],
      encoding: "utf8",
      stdio: "pipe",
    });
    return output ? readFileSync(join(folder, output), "utf8") : printed;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export function augurJsonLines(words, files) {
  const lines = augur(`${words} --json`, files).trim().split("\n");
  return lines.map((line) => JSON.parse(line));
}

export function augurJson(words, files) {
  return augurJsonLines(words, files)[0];
}

export function recordOf(words) {
  return augur(`run ${words} --record game.jsonl`, {}, "game.jsonl");
}

/** A shipped strategy at a fixed depth, so that a seed always gives the same game. */
export function atDepth(name, depth) {
  return `IMPORT ${name}\nSEARCH { max_depth: ${depth}  max_time: none }\n`;
}
