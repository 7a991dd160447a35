// Plays the open strategy against another, until the difference is clear.

import { signal } from "@preact/signals";
import { Task } from "../common/task";
import type { Interim, Source } from "../engine/protocol";
import { lab } from "../engine/workers";
import { find, source, sourceOf, STARTER } from "../write/strategies";

/** The chart keeps every second point once it has this many. */
const MOST_POINTS = 400;

export interface Comparison {
  /** The opponent, and then the open strategy. */
  sources: [Source, Source];
  points: Interim[];
  /** Null until the games have decided. */
  verdict: string | null;
}

export const opponent = signal(STARTER.name);
/** Null leaves the search to each strategy. */
export const depth = signal<number | null>(null);
export const comparison = signal<Comparison | null>(null);
export const comparing = new Task();

export function compare(): void {
  const sources: [Source, Source] = [sourceOf(find(opponent.value) ?? STARTER), source.value];
  comparison.value = { sources, points: [], verdict: null };
  comparing.start(async (signal) => {
    let points: Interim[] = [];
    let stride = 1;
    let drawing = 0;
    const onProgress = (interim: Interim): void => {
      if (interim.games > MOST_POINTS * stride) stride *= 2;
      points = [...points.filter((point) => point.games % stride === 0), interim];
      // Quick games end far more often than a screen is drawn.
      cancelAnimationFrame(drawing);
      drawing = requestAnimationFrame(() => {
        if (!signal.aborted) comparison.value = { sources, points, verdict: null };
      });
    };
    const asked = lab.ask("compare", { sources, depth: depth.value }, { signal, onProgress });
    lab.release();
    const verdict = await asked;
    cancelAnimationFrame(drawing);
    comparison.value = { sources, points, verdict };
  });
}
