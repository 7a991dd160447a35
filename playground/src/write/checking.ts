// Checks the open strategy after each edit: first for errors, and then for warnings.

import { effect, signal } from "@preact/signals";
import { screen } from "../common/route";
import { sleep, Task } from "../common/task";
import type { Findings } from "../engine/protocol";
import { checker } from "../engine/workers";
import { source } from "./strategies";

/** A burst of keys costs one check. */
const ERRORS_DELAY_MS = 120;
const WARNINGS_DELAY_MS = 300;

/** Its ranges point into its `text`, which an edit may have outdated. */
export const findings = signal<(Findings & { text: string }) | null>(null);
export const checking = new Task();

export function check(): void {
  checking.start(async (signal) => {
    const asked = source.value;
    await sleep(ERRORS_DELAY_MS, signal);
    const errors = await checker.ask("check", asked, { signal });
    findings.value = { ...errors, text: asked.text };
    if (errors.parameters === null) return;
    await sleep(WARNINGS_DELAY_MS, signal);
    findings.value = { ...(await checker.ask("lint", asked, { signal })), text: asked.text };
  });
}

export function startChecking(): void {
  effect(() => {
    if (source.value && screen.value === "write") check();
    else checking.stop();
  });
}
