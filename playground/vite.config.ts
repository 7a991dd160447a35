import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { defineConfig } from "vite";

/** Each network's file, in the parts that its packages hold. */
const WEIGHTS_PARTS: Record<string, string[]> = {
  learner: [1, 2, 3].map((part) => `learner-${part}/learner.part`),
  sage: ["sage/sage.weights"],
};

/** A host that compresses files does not say how long they are, and a progress bar must know. */
const weightsBytes: Record<string, number> = {};
mkdirSync("generated", { recursive: true });
for (const [name, parts] of Object.entries(WEIGHTS_PARTS)) {
  const file = Buffer.concat(parts.map((part) => readFileSync(`../weights/${part}`)));
  writeFileSync(`generated/${name}.weights`, file);
  weightsBytes[name] = file.length;
}

export default defineConfig({
  // Relative addresses let the site run from any sub-path.
  base: "./",
  define: { WEIGHTS_BYTES: weightsBytes },
  worker: { format: "es" },
  // The tests hold the whole first screen to a limit.
  build: { chunkSizeWarningLimit: 1000 },
  preview: { host: "127.0.0.1", port: 2048 },
});
