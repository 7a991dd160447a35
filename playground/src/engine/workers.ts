// One worker for each kind of work, so that none waits for another. Each starts when it is first asked.

import { Engine } from "./client";

/** For what takes milliseconds and needs no weights: the rules, colours and completions. */
export const quick = new Engine();
export const checker = new Engine();
export const player = new Engine();
export const lab = new Engine();
export const adviser = new Engine();
export const reviewer = new Engine();
