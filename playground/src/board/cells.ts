// A board's text, cell by cell. The rules are the library's.

import type { Board } from "../engine/protocol";

export const EMPTY_BOARD: Board = "0".repeat(16);
/** Of every tile, from 2 to 131072. */
export const RANKS = Array.from({ length: 17 }, (_, place) => place + 1);

export function ranksOf(board: Board): number[] {
  return [...board].map((digit) => parseInt(digit, 36));
}

export function withTile(board: Board, cell: number, rank: number): Board {
  return board.slice(0, cell) + rank.toString(36) + board.slice(cell + 1);
}

/** Nothing for an empty cell. */
export function face(rank: number): string {
  return rank > 0 ? String(2 ** rank) : "";
}

export function cellName(cell: number): string {
  return `row ${Math.floor(cell / 4) + 1}, column ${(cell % 4) + 1}`;
}

/** For a screen reader. */
export function describe(board: Board): string {
  const tiles = ranksOf(board).map((rank) => face(rank) || "empty");
  const rows = [0, 4, 8, 12].map((start) => tiles.slice(start, start + 4).join(", "));
  return `The board, by rows: ${rows.join("; ")}`;
}
