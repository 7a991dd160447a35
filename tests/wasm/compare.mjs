// Plays seeded games in the WebAssembly module, and compares them with the command's:
// `node compare.mjs MODULE AUGUR`, from the project's root.

import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { argv } from "node:process";

const [modulePath, augur] = argv.slice(2);
const TIMES = ["seconds", "slowest_move_ms", "moves_per_second"];

// The module's only use of JavaScript is its clock. This stands in for wasm-bindgen's glue: all objects
// on the way to `performance.now` exist, and have one handle, which lies past the reserved ones.
const HANDLE = 2 ** 20;
function glue(name) {
  if (name.startsWith("__wbg_now_")) return () => performance.now();
  return name.includes("is_undefined") ? () => false : () => HANDLE;
}

const module = new WebAssembly.Module(readFileSync(modulePath));
const imports = {};
for (const { module: group, name } of WebAssembly.Module.imports(module)) {
  imports[group] ??= {};
  imports[group][name] = glue(name);
}
const wasm = new WebAssembly.Instance(module, imports).exports;

function view(length) {
  // This may grow the memory, so it comes first.
  const start = wasm.buffer(length);
  return Buffer.from(wasm.memory.buffer, start, length);
}

function send(bytes) {
  bytes.copy(view(bytes.length));
}

function inModule(name, depth, moves) {
  send(Buffer.from(name));
  return timeless(view(wasm.run(depth, moves)).toString());
}

function command(line, input) {
  return execFileSync(augur, line.split(" "), { input, encoding: "utf8", stdio: "pipe" });
}

function timeless(json) {
  return JSON.parse(json, (key, value) => (TIMES.includes(key) ? undefined : value));
}

function compare(name, depth, moves) {
  const found = inModule(name, depth, moves);
  assert.equal(found.error, undefined);
  const native = (line, input) => timeless(command(`${line} --json`, input));
  const flags = `${name} --depth ${depth} --max-moves ${moves}`;
  const { result } = timeless(found.record);
  assert.deepEqual(result, native(`run ${flags} --seed 1`));
  assert.deepEqual(found.values, Object.values(native(`hint ${name} ${result.board} --depth ${depth}`).values));
  assert.deepEqual(found.bench, native(`bench ${flags} --games 2`));
  assert.deepEqual({ game: 1, ...found.review }, native(`review - --with ${name} --depth 1`, found.record));
  assert.deepEqual(found.check, native(`check ${name}`));
  assert.equal(found.formatted, command("fmt -", command(`show ${name}`)));
  assert.ok(found.completions.includes("empty_cells"));
  console.log(`${name} at depth ${depth}: the same ${result.moves} moves and ${result.score} points`);
}

compare("nneonneo", 1, 1000);
compare("snake", 7, 60);

assert.match(inModule("learner", 1, 1).error, /built-in\/learner.weights/);
const path = "built-in/learner.weights";
send(Buffer.concat([Buffer.from(path), readFileSync("weights/learner/learner.weights")]));
wasm.add_file(path.length);
compare("learner", 3, 100);
