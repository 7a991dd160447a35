// The game that the open strategy plays.

import { batch, effect, signal } from "@preact/signals";
import { boolean, picklist } from "valibot";
import { framesOf, GAME, isLost, withMoves, withoutLastMove } from "../board/game";
import { screen } from "../common/route";
import { stored } from "../common/storage";
import { sleep, Task } from "../common/task";
import type { Decision, Game, Source } from "../engine/protocol";
import { player, quick } from "../engine/workers";
import { openings, source } from "./strategies";

/** The milliseconds from one move to the next. */
export const SPEEDS = { Slow: 900, Normal: 220, Fast: 40, Fastest: 0 };
export type Speed = keyof typeof SPEEDS;
/** At the fastest speed, the worker plays on for this long between two drawings. */
const BURST_MS = 60;
const EDIT_DELAY_MS = 80;
/** After this long, the page says that it is waiting, and offers to stop. */
const PATIENCE_MS = 700;

export const game = stored<Game>("watched", GAME, { seed: "1", moves: "" });
export const isPaused = stored("paused", boolean(), false);
export const speed = stored("speed", picklist(Object.keys(SPEEDS) as Speed[]), "Normal");
export const frame = framesOf(game);
/** The last one, with what it was about. */
export const decision = signal<(Decision & { game: Game; source: Source }) | null>(null);
export const isWaiting = signal(false);
export const watching = new Task();

/** Single moves that were asked for while paused, and are not yet made. */
let steps = 0;

async function decide(signal: AbortSignal): Promise<Decision> {
  const known = decision.value;
  const milliseconds = speed.value === "Fastest" && !isPaused.value ? BURST_MS : 0;
  const isCurrent = known?.game === game.value && known.source === source.value;
  if (isCurrent && milliseconds === 0) return known;

  const asked = { source: source.value, game: game.value, milliseconds };
  const timer = setTimeout(() => (isWaiting.value = true), PATIENCE_MS);
  try {
    const answer = await player.ask("decide", asked, { signal });
    batch(() => {
      if (answer.played.length > 0) game.value = withMoves(asked.game, answer.played);
      decision.value = { ...answer, game: game.value, source: asked.source };
    });
    return answer;
  } finally {
    clearTimeout(timer);
    isWaiting.value = false;
  }
}

async function playOn(signal: AbortSignal): Promise<void> {
  for (;;) {
    const started = performance.now();
    const { best } = (await decide(signal)).hint;
    if (best === null) return;
    if (!isPaused.value) await sleep(started + SPEEDS[speed.value] - performance.now(), signal);
    signal.throwIfAborted();
    if (isPaused.value) {
      if (steps === 0) return;
      steps -= 1;
    }
    game.value = withMoves(game.value, [best]);
  }
}

export function watch(delayMs = 0): void {
  watching.start(async (signal) => {
    await sleep(delayMs, signal);
    await playOn(signal);
  });
}

function carryOn(): void {
  if (!watching.isRunning.value) watch();
}

export function togglePause(): void {
  isPaused.value = !isPaused.value;
  steps = 0;
  carryOn();
}

export function step(): void {
  isPaused.value = true;
  steps += 1;
  carryOn();
}

export function stepBack(): void {
  isPaused.value = true;
  replaceGame(withoutLastMove(game.value));
}

export function stopWatching(): void {
  isPaused.value = true;
  steps = 0;
  watching.stop();
}

export function restart(): void {
  replaceGame({ ...game.value, moves: "" });
}

/** It rejects if the library takes that for no seed. */
export async function startWithSeed(seed: string): Promise<void> {
  const fresh = { seed, moves: "" };
  await quick.ask("position", fresh);
  replaceGame(fresh);
}

function replaceGame(next: Game): void {
  steps = 0;
  game.value = next;
  watch();
}

/** An edit takes over the game where it stands. Another strategy, or a lost game, starts anew. */
export function startWatching(): void {
  let seen = { source: source.value, openings: openings.value };
  effect(() => {
    const now = { source: source.value, openings: openings.value };
    const isOther = now.openings !== seen.openings;
    if (isOther) decision.value = null;
    if (isOther || (now.source !== seen.source && isLost(frame.peek()))) {
      game.value = { ...game.peek(), moves: "" };
    }
    seen = now;
    if (screen.value === "write") watch(EDIT_DELAY_MS);
    else watching.stop();
  });
}
