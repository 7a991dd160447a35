// Digits that are typed into the board's cells. Only those that make a tile change the board.

import { batch, signal } from "@preact/signals";
import { face, RANKS, withTile } from "../board/cells";
import { board, setBoard, undo } from "./state";

/** By rank, what is typed for each tile. */
const NUMBERS = ["0", ...RANKS.map(face)];
/** One more than the largest tile has. */
const MOST_DIGITS = 7;

/** The digits so far of the tile that is being typed. */
const typed = signal("");
/** By cell, the digits that make no tile. */
export const strayDigits = signal<Record<number, string>>({});

/** Whether the board's last step was made by the digits so far. */
let hasStep = false;
let lastEdited = board.peek();

board.subscribe((next) => {
  if (next === lastEdited) return;
  lastEdited = next;
  endTile();
  strayDigits.value = {};
});

export function endTile(): void {
  typed.value = "";
  hasStep = false;
}

/** Whether more digits can still make a tile of those that are being typed. */
export function canGoOn(): boolean {
  return typed.value !== "" && NUMBERS.some((number) => number.startsWith(typed.value));
}

export function put(cell: number, rank: number): void {
  forgetDigits(cell);
  lastEdited = withTile(board.value, cell, rank);
  setBoard(lastEdited);
}

export function typeDigit(cell: number, digit: string): void {
  batch(() => {
    // The 2 of 256 or of 265 was no tile after all.
    if (hasStep) undo();
    const before = board.value;
    typed.value = (typed.value + digit).slice(0, MOST_DIGITS);
    const rank = NUMBERS.indexOf(typed.value);
    if (rank >= 0) put(cell, rank);
    else strayDigits.value = { ...strayDigits.value, [cell]: typed.value };
    lastEdited = board.value;
    hasStep = board.value !== before;
  });
}

/** Takes away the cell's stray digits, or else its tile. */
export function erase(cell: number): void {
  endTile();
  if (cell in strayDigits.value) forgetDigits(cell);
  else put(cell, 0);
}

function forgetDigits(cell: number): void {
  const others = { ...strayDigits.value };
  delete others[cell];
  strayDigits.value = others;
}
