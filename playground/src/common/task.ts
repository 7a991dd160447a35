// Work that can be stopped, and that a newer start replaces.

import { signal } from "@preact/signals";

/** The library's objection to a request. Unlike a failed worker or download, it would only recur. */
export class Refusal extends Error {}

export class Task {
  readonly isRunning = signal(false);
  /** Why the last work failed. */
  readonly error = signal<string | null>(null);
  readonly isRefused = signal(false);
  #controller = new AbortController();

  start(work: (signal: AbortSignal) => Promise<void>): void {
    this.stop();
    this.#controller = new AbortController();
    this.isRunning.value = true;
    void this.#run(work, this.#controller.signal);
  }

  stop(): void {
    this.#controller.abort();
    this.isRunning.value = false;
    this.error.value = null;
  }

  async #run(work: (signal: AbortSignal) => Promise<void>, signal: AbortSignal): Promise<void> {
    try {
      // An effect that starts a task must not come to depend on all that the work reads.
      await Promise.resolve();
      signal.throwIfAborted();
      await work(signal);
    } catch (error) {
      if (signal.aborted) return;
      this.isRefused.value = error instanceof Refusal;
      this.error.value = messageOf(error);
    }
    if (!signal.aborted) this.isRunning.value = false;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function untilAborted<T>(work: Promise<T>, signal?: AbortSignal): Promise<T> {
  const { promise, reject } = Promise.withResolvers<never>();
  const abort = (): void => reject(signal?.reason);
  if (signal?.aborted) abort();
  signal?.addEventListener("abort", abort);
  return Promise.race([promise, work]).finally(() => signal?.removeEventListener("abort", abort));
}

export function sleep(milliseconds: number, signal: AbortSignal): Promise<void> {
  return untilAborted(new Promise((resolve) => setTimeout(resolve, milliseconds)), signal);
}
