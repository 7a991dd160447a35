import { readdirSync, statSync } from "node:fs";
import { defineConfig } from "vite";

/** A host that compresses files does not say how long they are, and a progress bar must know. */
const weightsBytes = Object.fromEntries(
  readdirSync("../weights").map((name) => [
    name,
    statSync(`../weights/${name}/${name}.weights`).size,
  ]),
);

export default defineConfig({
  // Relative addresses let the site run from any sub-path.
  base: "./",
  define: { WEIGHTS_BYTES: weightsBytes },
  worker: { format: "es" },
  // The tests hold the whole first screen to a limit.
  build: { chunkSizeWarningLimit: 1000 },
  preview: { host: "127.0.0.1", port: 2048 },
});
