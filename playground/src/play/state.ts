// The user's own game.

import { signal } from "@preact/signals";
import { framesOf, GAME, withMoves, withoutLastMove } from "../board/game";
import { complain, inform } from "../common/notices";
import { stored } from "../common/storage";
import { Task } from "../common/task";
import type { Advice, Direction, Game } from "../engine/protocol";
import { adviser, quick } from "../engine/workers";

const UNSTARTED: Game = { seed: "1", moves: "" };

export const game = stored<Game>("played", GAME, UNSTARTED, { followsOtherTabs: true });
// Set apart from the default, so that even its opening is stored.
if (game.value === UNSTARTED) game.value = randomGame();
export const frame = framesOf(game);
export const hint = signal<Advice | null>(null);
export const hinting = new Task();

/** Keys can come faster than the worker answers, and each must meet the board that the last one left. */
let queue = Promise.resolve();

game.subscribe(() => {
  hinting.stop();
  hint.value = null;
});

function randomGame(): Game {
  return { seed: String(crypto.getRandomValues(new Uint32Array(1))[0]), moves: "" };
}

function inTurn(action: () => void | Promise<void>): void {
  queue = queue.then(action).catch(complain);
}

export function move(direction: Direction): void {
  inTurn(async () => {
    const before = game.value;
    const { legal } = await quick.ask("position", before);
    if (legal.includes(direction)) game.value = withMoves(before, [direction]);
  });
}

export function undo(): void {
  inTurn(() => {
    game.value = withoutLastMove(game.value);
  });
}

export function newGame(): void {
  inTurn(() => {
    const old = game.value;
    game.value = randomGame();
    if (old.moves !== "") inform("Your last game is put away.", () => (game.value = old));
  });
}

export function askForHint(): void {
  inTurn(() => {
    hinting.start(async (signal) => {
      const { board } = await quick.ask("position", game.value, { signal });
      hint.value = await adviser.ask("advise", board, { signal });
    });
  });
}

/** As `augur play --record` writes it. */
export async function recordFile(): Promise<File> {
  await queue;
  const line = await quick.ask("record", game.value);
  return new File([line], `game-${game.value.seed}.jsonl`);
}
