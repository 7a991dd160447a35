// The board that is asked about, the boards before it, and the adviser's answer.

import { computed, effect, signal } from "@preact/signals";
import { array, minLength, pipe, regex, string } from "valibot";
import { EMPTY_BOARD } from "../board/cells";
import { readText } from "../common/files";
import { screen } from "../common/route";
import { stored } from "../common/storage";
import { sleep, Task } from "../common/task";
import type { Advice, Board, Direction, Notation } from "../engine/protocol";
import { adviser, quick } from "../engine/workers";

const MOST_UNDOS = 500;
const BOARDS = pipe(array(pipe(string(), regex(/^[0-9a-h]{16}$/))), minLength(1));
/** Tiles that are set in quick succession cost one search. */
const DELAY_MS = 120;

const boards = stored<Board[]>("asked", BOARDS, [EMPTY_BOARD], { followsOtherTabs: true });
export const board = computed(() => boards.value[boards.value.length - 1]);
export const canUndo = computed(() => boards.value.length > 1);
export const notation = signal<Notation>("face-values");

/** The board that each legal move leaves. Null until that is known. */
export const slides = signal<Partial<Record<Direction, Board>> | null>(null);
export const advice = signal<Advice | null>(null);
/** The move that the user made, if they chose one. */
export const picked = signal<Direction | null>(null);
export const chosen = computed(() => picked.value ?? advice.value?.best ?? null);
export const advising = new Task();

export function setBoard(next: Board): void {
  if (next !== board.value) boards.value = [...boards.value.slice(-MOST_UNDOS), next];
}

export function undo(): void {
  if (canUndo.value) boards.value = boards.value.slice(0, -1);
}

/** It rejects with the library's reason if the text is no board. */
export async function readBoard(text: string, signal?: AbortSignal): Promise<void> {
  setBoard(await quick.ask("read_board", { text, notation: notation.value }, { signal }));
}

export async function readBoardFile(file: File): Promise<void> {
  await readBoard(await readText(file));
}

export function advise(): void {
  advising.start(async (signal) => {
    const asked = board.value;
    slides.value = await quick.ask("slides", asked, { signal });
    if (Object.keys(slides.value).length === 0) return;
    await sleep(DELAY_MS, signal);
    advice.value = await adviser.ask("advise", asked, { signal });
  });
}

export function startAdvising(): void {
  effect(() => {
    slides.value = null;
    advice.value = null;
    picked.value = null;
    if (board.value !== EMPTY_BOARD && screen.value === "ask") advise();
    else advising.stop();
  });
}
