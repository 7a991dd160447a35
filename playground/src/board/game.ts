// A seeded game. The page keeps its moves, and the library says where they lead.

import { signal, type ReadonlySignal, type Signal } from "@preact/signals";
import { object, string } from "valibot";
import { complain } from "../common/notices";
import { Refusal } from "../common/task";
import type { Direction, Frame, Game } from "../engine/protocol";
import { quick } from "../engine/workers";
import { EMPTY_BOARD } from "./cells";

export const GAME = object({ seed: string(), moves: string() });

const BEFORE_START: Frame = {
  board: EMPTY_BOARD,
  score: 0,
  moves: 0,
  legal: [],
  destinations: null,
};

export function withMoves(game: Game, moves: Direction[]): Game {
  return { ...game, moves: game.moves + moves.map((move) => move[0]).join("") };
}

export function withoutLastMove(game: Game): Game {
  return { ...game, moves: game.moves.slice(0, -1) };
}

export function isLost(frame: Frame): boolean {
  return frame.moves > 0 && frame.legal.length === 0;
}

/** The game's position, as it changes. Tiles slide only when it has gone on by one move. */
export function framesOf(game: Signal<Game>): ReadonlySignal<Frame> {
  const frame = signal(BEFORE_START);
  const show = (next: Frame): void => {
    const isNextMove = next.moves === frame.peek().moves + 1;
    frame.value = isNextMove ? next : { ...next, destinations: null };
  };
  game.subscribe((asked) => {
    quick.ask("position", asked).then(show, (error: unknown) => {
      if (!(error instanceof Refusal) || game.peek() !== asked) return;
      complain(
        `The game that this browser kept is damaged, so a new one starts: ${error.message}.`,
      );
      game.value = { seed: "1", moves: "" };
    });
  });
  return frame;
}
