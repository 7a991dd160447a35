// A board as text, in any form that `augur hint` reads.

import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { Failure } from "../common/controls";
import { isInField } from "../common/keys";
import { MAX_TEXT } from "../common/limits";
import { complain, withdraw } from "../common/notices";
import { sleep, Task } from "../common/task";
import type { Notation } from "../engine/protocol";
import { board, notation, readBoard } from "./state";

/** They name the command's flags, as the library's messages do. */
const NOTATIONS: Record<Notation, string> = {
  "face-values": "Tiles: 2, 4, 8…",
  ranks: "Ranks: 1, 2, 3… (--ranks)",
  "first-cell-high": "A bitboard (--first-cell-high)",
  "first-cell-low": "A bitboard (--first-cell-low)",
};
const EXAMPLE = "128 64 32 4\n8 16 4 2\n2 4 0 0\n0 2 0 0";
/** A board that is being typed is not yet a mistake. */
const DELAY_MS = 300;
const TOO_LONG = "That is far too much text for a board.";

const text = signal("");
const reading = new Task();

// What was wrong with a text says nothing about a newer board.
board.subscribe(() => {
  reading.stop();
  withdraw(TOO_LONG);
});

function read(delayMs: number): void {
  reading.start(async (signal) => {
    await sleep(delayMs, signal);
    if (text.value.trim() !== "") await readBoard(text.value, signal);
  });
}

/** A paste anywhere on the screen is taken for a board. */
function paste(event: ClipboardEvent): void {
  const pasted = event.clipboardData?.getData("text") ?? "";
  if (pasted.length > MAX_TEXT) {
    event.preventDefault();
    complain(TOO_LONG);
  } else if (!isInField(event)) {
    text.value = pasted;
    read(0);
  }
}

export function PastePanel(): VNode {
  useLayoutEffect(() => {
    addEventListener("paste", paste);
    return () => removeEventListener("paste", paste);
  }, []);
  return (
    <section class="card stack paste-panel" aria-label="The board as text">
      <label class="field">
        Type or paste a board, in any form
        <textarea
          rows={4}
          spellcheck={false}
          autocapitalize="off"
          placeholder={EXAMPLE}
          value={text.value}
          onInput={({ currentTarget }) => {
            text.value = currentTarget.value;
            read(DELAY_MS);
          }}
        />
      </label>
      <label class="field">
        Its numbers are
        <select
          value={notation.value}
          onChange={({ currentTarget }) => {
            notation.value = currentTarget.value as Notation;
            read(0);
          }}
        >
          {Object.entries(NOTATIONS).map(([name, words]) => (
            <option value={name}>{words}</option>
          ))}
        </select>
      </label>
      <Failure text={reading.error.value} />
    </section>
  );
}
