// A drill on the review's mistakes.

import { signal } from "@preact/signals";
import { Task, untilAborted } from "../common/task";
import type { Direction, Drill } from "../engine/protocol";
import { reviewer } from "../engine/workers";

/** Its `answer` is null once the user has read it. */
export const drill = signal<Drill | null>(null);
export const drilling = new Task();

/** The work is brief, and is left to end by itself, since its worker holds the review. */
function advance(asked: Promise<Drill>): void {
  drilling.start(async (signal) => {
    drill.value = await untilAborted(asked, signal);
  });
}

/** With null, on the whole game. */
export function startDrill(episode: number | null): void {
  const [seed] = crypto.getRandomValues(new Uint32Array(1));
  advance(reviewer.ask("start_drill", { episode, seed }));
}

export function answerDrill(direction: Direction): void {
  const isOpen = !drill.value?.answer && !drilling.isRunning.value;
  if (isOpen && drill.value?.legal.includes(direction)) {
    advance(reviewer.ask("answer_drill", direction));
  }
}

export function nextQuestion(): void {
  if (drill.value) drill.value = { ...drill.value, answer: null };
}

export function endDrill(): void {
  drilling.stop();
  drill.value = null;
}
