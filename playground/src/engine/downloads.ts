// The large files that workers need. Each is fetched once, when the first of them asks.

import { signal } from "@preact/signals";
import moduleUrl from "../../generated/engine_bg.wasm?url";

/** By name. `vite.config.ts` fills it in. */
declare const WEIGHTS_BYTES: Record<string, number>;

const WEIGHTS_URLS = import.meta.glob<string>("../../generated/*.weights", {
  query: "?url",
  import: "default",
  eager: true,
});

export interface Download {
  name: string;
  loaded: number;
  total: number;
  stop: () => void;
}

export const downloads = signal<Download[]>([]);

let module: Promise<WebAssembly.Module> | null = null;
/** By the path that the library knows them by. */
const weights = new Map<string, Promise<Uint8Array>>();

async function get(url: string, signal?: AbortSignal): Promise<Response> {
  const response = await fetch(url, { signal });
  if (!response.ok) throw new Error(`the host answered ${response.status}`);
  return response;
}

/** Not `compileStreaming`, which needs a content type that some hosts do not send. */
export function compiledModule(): Promise<WebAssembly.Module> {
  module ??= get(moduleUrl)
    .then(async (response) => WebAssembly.compile(await response.arrayBuffer()))
    .catch((error: Error) => {
      module = null;
      throw new Error(`augur could not be loaded: ${error.message}.`);
    });
  return module;
}

/** Makes a file of the user's known to strategies, until the page is closed. */
export function addWeights(name: string, bytes: Uint8Array): void {
  weights.set(name, Promise.resolve(bytes));
}

/** Null if they are neither built in nor the user's. */
export async function findWeights(path: string): Promise<Uint8Array | null> {
  const name = Object.keys(WEIGHTS_BYTES).find((name) => path === `built-in/${name}.weights`);
  if (name && !weights.has(path)) {
    const bytes = downloadWeights(name);
    weights.set(path, bytes);
    bytes.catch(() => weights.delete(path));
  }
  return weights.get(path) ?? null;
}

async function downloadWeights(name: string): Promise<Uint8Array> {
  const controller = new AbortController();
  const download = { name, loaded: 0, total: WEIGHTS_BYTES[name], stop: () => controller.abort() };
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      download.loaded += chunk.length;
      downloads.value = [...downloads.peek()];
      stream.enqueue(chunk);
    },
  });
  downloads.value = [...downloads.peek(), download];
  try {
    const url = WEIGHTS_URLS[`../../generated/${name}.weights`];
    const response = await get(url, controller.signal);
    const bytes = await new Response(response.body?.pipeThrough(counter)).arrayBuffer();
    if (bytes.byteLength !== download.total) throw new Error("the file is not whole");
    return new Uint8Array(bytes);
  } catch (error) {
    const why = controller.signal.aborted ? "you stopped it" : (error as Error).message;
    throw new Error(`The network \`${name}\` was not downloaded: ${why}.`, { cause: error });
  } finally {
    downloads.value = downloads.peek().filter((other) => other !== download);
  }
}
