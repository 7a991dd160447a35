// One of the site's workers, asked directly: for values to their last bit, and for timing.

import { readdirSync } from "node:fs";

function asset(pattern) {
  return `assets/${readdirSync("dist/assets").find((name) => pattern.test(name))}`;
}

/** Gives a function that asks a new worker of the page, which has been given the `learner`. */
export async function startEngine(page) {
  const urls = [/^worker-.*js$/, /\.wasm$/, /^learner-.*weights$/].map(asset);
  const engine = await page.evaluateHandle(async ([script, wasm, learner]) => {
    const bytesOf = async (url) => new Uint8Array(await (await fetch(url)).arrayBuffer());
    const worker = new Worker(script, { type: "module" });
    const send = (message) =>
      new Promise((resolve) => {
        worker.onmessage = ({ data }) => resolve(data);
        worker.postMessage(message);
      });
    await send({
      module: await WebAssembly.compile(await bytesOf(wasm)),
      weights: { path: "built-in/learner.weights", bytes: await bytesOf(learner) },
      request: { method: "shipped" },
    });
    return { send };
  }, urls);

  return async (method, params) => {
    const reply = await engine.evaluate(({ send }, request) => send({ request }), {
      method,
      params,
    });
    if (!reply.answer?.result) throw new Error(JSON.stringify(reply));
    return reply.answer.result;
  };
}
