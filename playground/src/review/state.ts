// The file of games that is being reviewed, and the review of one of them.

import { signal } from "@preact/signals";
import { readBytes } from "../common/files";
import { MAX_FILE_BYTES } from "../common/limits";
import { complain } from "../common/notices";
import { go } from "../common/route";
import { Task } from "../common/task";
import type { Count, Methods } from "../engine/protocol";
import { reviewer } from "../engine/workers";
import { recordFile } from "../play/state";
import { endDrill } from "./drill-state";

/** `game` counts from 1. */
export const subject = signal<{ file: File; game: number } | null>(null);
export const progress = signal<Count | null>(null);
export const review = signal<Methods["review"]["result"] | null>(null);
export const reviewing = new Task();

export function reviewFile(file: File, game = 1): void {
  go("review");
  endDrill();
  subject.value = { file, game };
  progress.value = null;
  review.value = null;
  reviewing.start(async (signal) => {
    const attached = await readBytes(file, MAX_FILE_BYTES);
    const onProgress = (count: Count): void => {
      progress.value = count;
    };
    const options = { signal, attached, onProgress };
    review.value = await reviewer.ask("review", { name: file.name, game }, options);
  });
}

export function reviewOwnGame(): void {
  recordFile().then(reviewFile, complain);
}
