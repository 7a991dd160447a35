// A worker that holds the library, and answers one request at a time.

import load, { Engine } from "../../generated/engine.js";
import type { Answer, FromWorker, ToWorker } from "./protocol";

let engine: Engine;

function send(message: FromWorker): void {
  postMessage(message);
}

// The library calls this during long work.
Object.assign(globalThis, {
  reportProgress: (json: string) => send({ progress: JSON.parse(json) as unknown }),
});

async function respond({ module, weights, request, attached }: ToWorker): Promise<void> {
  if (module) {
    await load({ module_or_path: module });
    engine = new Engine();
  }
  if (weights) engine.supply(weights.path, weights.bytes);
  const answer = engine.answer(JSON.stringify(request, wellFormed), attached ?? new Uint8Array());
  send({ answer: JSON.parse(answer) as Answer });
}

/** Half of a surrogate pair can be in an editor, but not in a Rust string. */
function wellFormed(_key: string, value: unknown): unknown {
  return typeof value === "string" ? value.toWellFormed() : value;
}

onmessage = ({ data }: MessageEvent<ToWorker>) => {
  respond(data).catch((error: unknown) => send({ crash: String(error) }));
};
