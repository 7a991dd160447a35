// Strategies and weights from the user's files.

import { readBytes, readText } from "../common/files";
import { MAX_FILE_BYTES, MAX_TEXT, TEXT_TOO_LARGE } from "../common/limits";
import { inform } from "../common/notices";
import { addWeights } from "../engine/downloads";
import { checker, player } from "../engine/workers";
import { addFile, current, find, open, type Strategy } from "./strategies";

/** Opens the first strategy among them. It can import the others, and name the weights. */
export async function openStrategyFiles(files: File[]): Promise<void> {
  const strategies: Strategy[] = [];
  for (const file of files) {
    if (file.name.endsWith(".weights")) {
      await openWeights(file);
      continue;
    }
    const text = await readText(file);
    if (text.length > MAX_TEXT) throw new Error(`${file.name} is too large. ${TEXT_TOO_LARGE}`);
    strategies.push({ name: file.name, text });
  }
  // Only once all are read, so that a bad file replaces no text.
  const added = strategies.map(addFile);
  const renamings = added
    .filter(({ movedTo }) => movedTo)
    .map(({ name, movedTo }) => `Your earlier \`${name}\` is now \`${movedTo}\`.`);
  if (renamings.length > 0) inform(renamings.join(" "));
  // Opening the same one anew has it checked with the new weights.
  open(find(added[0]?.name ?? "") ?? current.value);
}

async function openWeights(file: File): Promise<void> {
  addWeights(file.name, await readBytes(file, MAX_FILE_BYTES));
  // They may hold older weights of this name.
  checker.release();
  player.release();
  inform(`Until you close this page, a strategy can say \`weights: "${file.name}"\`.`);
}
