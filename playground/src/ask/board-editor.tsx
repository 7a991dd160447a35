// A board to set up: choose a cell, and then tap or type its tile.

import { useSignal } from "@preact/signals";
import { Eraser } from "lucide-preact";
import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { Tile } from "../board/board";
import { cellName, face, RANKS, ranksOf, withTile } from "../board/cells";
import { board, setBoard } from "./state";

/** How far each key moves, in reading order. */
const STEPS: Record<string, number> = { ArrowUp: -4, ArrowRight: 1, ArrowDown: 4, ArrowLeft: -1 };
const ERASERS = ["Backspace", "Delete", ".", "-"];

export function BoardEditor(): VNode {
  const selected = useSignal(0);
  /** The digits so far of the tile that is being typed. */
  const typed = useSignal("");
  const grid = useRef<HTMLDivElement>(null);

  function select(cell: number): void {
    selected.value = (cell + 16) % 16;
    typed.value = "";
  }

  function focus(cell: number): void {
    select(cell);
    grid.current?.querySelectorAll("button")[selected.value].focus();
  }

  function put(rank: number): void {
    setBoard(withTile(board.value, selected.value, rank));
  }

  /** A digit that cannot go on with those before it starts a new tile. */
  function type(digit: string): void {
    const startsTile = (digits: string): boolean => RANKS.some((it) => face(it).startsWith(digits));
    typed.value = [typed.value + digit, digit].find(startsTile) ?? "";
    const rank = RANKS.find((rank) => face(rank) === typed.value);
    if (rank) put(rank);
    else if (typed.value === "" && digit === "0") put(0);
  }

  function press(event: KeyboardEvent): void {
    if (event.ctrlKey || event.altKey || event.metaKey) return;
    if (Object.hasOwn(STEPS, event.key)) focus(selected.value + STEPS[event.key]);
    else if (event.key === " " || event.key === "Enter") focus(selected.value + 1);
    else if (/^\d$/.test(event.key)) type(event.key);
    else if (ERASERS.includes(event.key)) erase();
    else return;
    event.preventDefault();
  }

  function erase(): void {
    typed.value = "";
    put(0);
  }

  function tap(rank: number): void {
    put(rank);
    select(selected.value + 1);
  }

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
          onFocusOut={() => (typed.value = "")}
        >
          {ranksOf(board.value).map((rank, cell) => {
            const isSelected = cell === selected.value;
            const isHalfTyped = isSelected && typed.value !== "" && typed.value !== face(rank);
            return (
              <button
                type="button"
                class="cell"
                aria-label={`${face(rank) || "Empty"} in ${cellName(cell)}`}
                aria-current={isSelected}
                tabIndex={isSelected ? 0 : -1}
                onClick={() => focus(cell)}
              >
                {isHalfTyped ? <span class="tile typed">{typed}</span> : <Tile rank={rank} />}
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
    </>
  );
}
