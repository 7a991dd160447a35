// A board to set up: choose a cell, and then tap or type its tile.

import { useSignal } from "@preact/signals";
import { Eraser } from "lucide-preact";
import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { Tile } from "../board/board";
import { cellName, face, RANKS, ranksOf } from "../board/cells";
import { Failure } from "../common/controls";
import { board } from "./state";
import { canGoOn, endTile, erase, put, strayDigits, typeDigit } from "./typing";

/** How far each key moves, in reading order. */
const STEPS: Record<string, number> = { ArrowUp: -4, ArrowRight: 1, ArrowDown: 4, ArrowLeft: -1 };
const ERASERS = ["Backspace", "Delete", ".", "-"];
const MARKS = [",", ";", "/", "|"];

/** The spaces in `2, 4` and `2 | 4` belong to the mark, and skip no cell. */
function isSameGap(gap: string, key: string): boolean {
  return key === " " ? MARKS.includes(gap.slice(-1)) : gap === " ";
}

export function BoardEditor(): VNode {
  const selected = useSignal(0);
  /** The spaces and marks that were typed since the last tile. */
  const gap = useRef("");
  const grid = useRef<HTMLDivElement>(null);

  function select(cell: number): void {
    selected.value = (cell + 16) % 16;
    gap.current = "";
    endTile();
  }

  function focus(cell: number): void {
    select(cell);
    grid.current?.querySelectorAll("button")[selected.value].focus();
  }

  function press(event: KeyboardEvent): void {
    const { key } = event;
    // Windows reports AltGr, which many keyboards need for `|`, as Ctrl and Alt.
    const isShortcut = event.ctrlKey || event.altKey || event.metaKey;
    if (isShortcut && key !== "|") return;
    const gapSoFar = gap.current;
    const isGap = key === " " || MARKS.includes(key);
    if (isGap) focus(selected.value + (isSameGap(gapSoFar, key) ? 0 : 1));
    else if (Object.hasOwn(STEPS, key)) focus(selected.value + STEPS[key]);
    else if (key === "Enter") focus(selected.value + 1);
    else if (/^\d$/.test(key)) typeDigit(selected.value, key);
    else if (ERASERS.includes(key)) erase(selected.value);
    else return;
    gap.current = isGap ? gapSoFar + key : "";
    event.preventDefault();
  }

  function tap(rank: number): void {
    put(selected.value, rank);
    select(selected.value + 1);
  }

  function isWrong(cell: number): boolean {
    return cell in strayDigits.value && !(cell === selected.value && canGoOn());
  }

  const complaints = Object.entries(strayDigits.value)
    .filter(([cell]) => isWrong(Number(cell)))
    .map(([cell, digits]) => `${digits} is no tile, so ${cellName(Number(cell))} is unchanged.`);

  return (
    <>
      <div class="board-frame">
        <div
          ref={grid}
          class="board"
          role="group"
          aria-label="The board's cells"
          data-board={board.value}
          onKeyDown={press}
          onFocusIn={endTile}
          onFocusOut={endTile}
        >
          {ranksOf(board.value).map((rank, cell) => {
            const isSelected = cell === selected.value;
            const digits = strayDigits.value[cell];
            const look = isWrong(cell) ? "tile typed wrong" : "tile typed";
            return (
              <button
                type="button"
                class="cell"
                aria-label={`${face(rank) || "Empty"} in ${cellName(cell)}`}
                aria-current={isSelected}
                tabIndex={isSelected ? 0 : -1}
                onClick={() => focus(cell)}
              >
                {digits ? <span class={look}>{digits}</span> : <Tile rank={rank} />}
              </button>
            );
          })}
        </div>
      </div>
      <div class="palette" role="group" aria-label="The tile for the chosen cell">
        <button type="button" class="eraser" aria-label="Empty" onClick={() => tap(0)}>
          <Eraser aria-hidden="true" />
        </button>
        {RANKS.map((rank) => (
          <button type="button" class="review-tile" data-rank={rank} onClick={() => tap(rank)}>
            {face(rank)}
          </button>
        ))}
      </div>
      <Failure text={complaints.join(" ") || null} />
    </>
  );
}
