// The page's side of a worker: a queue of requests, each of which can be stopped.
//
// A plain host cannot allow shared memory, so a busy worker cannot be told to stop. It is ended, and
// the next request starts another.

import { Refusal, untilAborted } from "../common/task";
import { compiledModule, findWeights } from "./downloads";
import type { Answer, FromWorker, Methods, ToWorker } from "./protocol";

/** Stopped work gets this long to end by itself, which keeps the worker's tables and networks. */
const GRACE_MS = 500;

interface Options<Progress> {
  signal?: AbortSignal;
  attached?: Uint8Array;
  onProgress?: (progress: Progress) => void;
}

export class Engine {
  #worker: Worker | null = null;
  #queue: Promise<unknown> = Promise.resolve();

  /** It rejects as soon as the signal aborts, so no caller sees the answer to an outdated request. */
  ask<M extends keyof Methods>(
    method: M,
    params: Methods[M]["params"],
    options: Options<Methods[M]["progress"]> = {},
  ): Promise<Methods[M]["result"]> {
    const message = { request: { method, params }, attached: options.attached };
    const result = this.#enqueue(() => this.#resultOf(message, options as Options<unknown>));
    return untilAborted(result as Promise<Methods[M]["result"]>, options.signal);
  }

  /** Frees the worker's memory, and all that it was given, once the requests so far are done. */
  release(): void {
    void this.#enqueue(() => this.#end());
  }

  #enqueue(work: () => unknown): Promise<unknown> {
    const done = this.#queue.then(work);
    this.#queue = done.catch(() => {});
    return done;
  }

  #end(): void {
    this.#worker?.terminate();
    this.#worker = null;
  }

  /** Asks again with the weights that the library misses, for as long as there are any to give. */
  async #resultOf(message: ToWorker, options: Options<unknown>): Promise<unknown> {
    const module = await compiledModule();
    const { result, error, missing } = await this.#exchange(module, message, options);
    for (const path of missing) {
      options.signal?.throwIfAborted();
      const bytes = await untilAborted(findWeights(path), options.signal);
      if (bytes) return this.#resultOf({ ...message, weights: { path, bytes } }, options);
    }
    if (error !== undefined) throw new Refusal(error);
    return result;
  }

  #exchange(
    module: WebAssembly.Module,
    message: ToWorker,
    { signal, onProgress }: Options<unknown>,
  ): Promise<Answer> {
    signal?.throwIfAborted();
    const isNew = !this.#worker;
    this.#worker ??= new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    const worker = this.#worker;
    const { promise, resolve, reject } = Promise.withResolvers<Answer>();

    const fail = (why: string): void => {
      this.#end();
      reject(new Error(why));
    };
    let timer: number | undefined;
    const endSoon = (): void => {
      timer = setTimeout(() => fail("The work was stopped."), GRACE_MS);
    };
    signal?.addEventListener("abort", endSoon);

    worker.onerror = () => fail("A part of the playground did not load. Reload the page.");
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
      if ("answer" in data) resolve(data.answer);
      else if ("crash" in data)
        fail(`The work failed, perhaps for lack of memory (${data.crash}).`);
      else if (!signal?.aborted) onProgress?.(data.progress);
    };
    worker.postMessage(isNew ? { ...message, module } : message);

    return promise.finally(() => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", endSoon);
    });
  }
}
