// The errors and warnings as a list, so that each can be reached and fixed without a mouse.

import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide-preact";
import type { VNode } from "preact";
import { Button, Failure, Message } from "../common/controls";
import { sentence } from "../common/format";
import { applyEdits, select } from "../editor/editor";
import type { Problem } from "../engine/protocol";
import { check, checking, findings } from "./checking";

const ICONS = { error: CircleAlert, warning: TriangleAlert, note: Info };
const MOST_LISTED = 50;

export function Problems(): VNode {
  const found = findings.value;
  const error = checking.error.value;
  return (
    <div class="problems" role="region" aria-label="Problems" aria-busy={checking.isRunning.value}>
      <Failure text={error} retry={check} />
      {error === null && !found?.problems.length && (
        <p class="row all-clear">
          {found && <CircleCheck aria-hidden="true" />}
          <span class="grow">{found ? "No problems" : "Checking…"}</span>
          <span class="for-keyboards">
            <kbd>Ctrl</kbd> <kbd>Space</kbd> completes · <kbd>F1</kbd> explains a word
          </span>
        </p>
      )}
      {error === null && (
        <ul aria-live="polite">
          {found?.problems.slice(0, MOST_LISTED).map((problem) => (
            <Item problem={problem} text={found.text} />
          ))}
        </ul>
      )}
    </div>
  );
}

function Item({ problem, text }: { problem: Problem; text: string }): VNode {
  const { range, severity, message, help, fix } = problem;
  const Icon = ICONS[severity];
  return (
    <li class={`problem ${severity}`}>
      <Icon aria-label={severity} role="img" />
      <p class="grow">
        <button type="button" class="link" onClick={() => select(range)}>
          Line {range.start.line + 1}
        </button>{" "}
        <Message text={sentence(message)} />{" "}
        <span class="muted">
          <Message text={sentence(help)} />
        </span>
      </p>
      {fix && <Button label="Fix" onClick={() => applyEdits(fix.edits, text)} />}
    </li>
  );
}
