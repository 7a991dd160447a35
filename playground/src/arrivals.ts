// What comes to the page from outside: links, and files that are dropped on it.

import { readBoardFile, setBoard } from "./ask/state";
import { readLink } from "./common/links";
import { complain } from "./common/notices";
import { forgetLink, go, screen } from "./common/route";
import { messageOf } from "./common/task";
import { quick } from "./engine/workers";
import { reviewFile } from "./review/state";
import { openStrategyFiles } from "./write/opening";
import { LINKED, open } from "./write/strategies";

export async function openLink(): Promise<void> {
  const { hash } = location;
  try {
    const linked = await readLink(hash.slice(1));
    if (!linked || location.hash !== hash) return;
    if ("strategy" in linked) {
      open({ name: LINKED, text: linked.strategy });
    } else {
      setBoard(await quick.ask("read_board", { text: linked.board, notation: "face-values" }));
      forgetLink();
    }
  } catch (error) {
    complain(`The link cannot be opened: ${messageOf(error)}`);
    forgetLink();
  }
}

/** A file's ending says what it is, or else the screen does. */
async function openDropped(files: File[]): Promise<void> {
  const [first] = files;
  const isStrategy = /\.(strat|weights)$/i.test(first.name);
  const isGame = /\.(jsonl|vrs)$/i.test(first.name);
  if (isStrategy || (screen.value === "write" && !isGame)) {
    go("write");
    await openStrategyFiles(files);
  } else if (screen.value === "ask" && !isGame) {
    await readBoardFile(first);
  } else {
    reviewFile(first);
  }
}

export function listenForArrivals(): void {
  addEventListener("hashchange", () => void openLink());
  addEventListener("dragover", (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
  const drop = (event: DragEvent): void => {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length === 0) return;
    event.preventDefault();
    // Or else the editor would insert the file's text.
    event.stopPropagation();
    openDropped(files).catch(complain);
  };
  addEventListener("drop", drop, { capture: true });
}
