// Completions, hovers and marked problems, each from the query that the language server makes.

import { autocompletion } from "@codemirror/autocomplete";
import type { CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import type { Diagnostic } from "@codemirror/lint";
import type { EditorState, Extension } from "@codemirror/state";
import { activateHover, hoverTooltip, keymap } from "@codemirror/view";
import type { EditorView, Tooltip } from "@codemirror/view";
import { render } from "preact";
import { Message } from "../common/controls";
import { sentence } from "../common/format";
import type { Position, Problem, Source, TextEdit } from "../engine/protocol";
import { checker, quick } from "../engine/workers";
import { source } from "../write/strategies";
import { positionOf, spanOf } from "./positions";

/** A hover runs the checker, and must not hold it for ever. */
const HOVER_MS = 30_000;

function cursorAt(state: EditorState, offset: number): { source: Source; position: Position } {
  return {
    source: { ...source.value, text: state.doc.toString() },
    position: positionOf(state.doc, offset),
  };
}

function element(text: string): HTMLElement {
  const dom = document.createElement("div");
  dom.className = "explanation";
  render(<Message text={text} />, dom);
  return dom;
}

async function complete(context: CompletionContext): Promise<CompletionResult | null> {
  if (!context.explicit && !context.matchBefore(/[a-z_]\w*/i)) return null;
  const { state, pos } = context;
  const words = await quick.ask("complete", cursorAt(state, pos)).catch(() => []);
  if (words.length === 0) return null;
  return {
    from: spanOf(state.doc, words[0].edit.range).from,
    options: words.map(({ label, detail, edit }, place) => ({
      label,
      apply: edit.text,
      info: () => element(detail),
      sortText: String(place).padStart(6, "0"),
    })),
  };
}

async function hover(view: EditorView, offset: number): Promise<Tooltip | null> {
  const { state } = view;
  const signal = AbortSignal.timeout(HOVER_MS);
  const found = await checker.ask("hover", cursorAt(state, offset), { signal }).catch(() => null);
  if (!found || view.state.doc !== state.doc) return null;
  const { from, to } = spanOf(state.doc, found.range);
  return { pos: from, end: to, create: () => ({ dom: element(found.plain_text) }) };
}

/** CodeMirror drops a hover that is still on its way when the view changes, so F1 waits for its own. */
let awaited: Tooltip | null = null;
const keyHover = hoverTooltip(() => awaited, { hideOnChange: true });

function hoverAtCursor(view: EditorView): boolean {
  const { head } = view.state.selection.main;
  void hover(view, head).then((tooltip) => {
    awaited = tooltip;
    activateHover(view, head, 1, { tooltip: keyHover, until: ({ selection }) => !!selection });
    awaited = null;
  });
  return true;
}

export function diagnosticOf(
  state: EditorState,
  { range, severity, message, help, fix }: Problem,
  apply: (edits: TextEdit[]) => void,
): Diagnostic {
  return {
    ...spanOf(state.doc, range),
    severity: severity === "note" ? "info" : severity,
    message,
    renderMessage: () => element(`${sentence(message)}\n${sentence(help)}`),
    actions: fix ? [{ name: fix.title.replaceAll("`", ""), apply: () => apply(fix.edits) }] : [],
  };
}

export const assistance: Extension = [
  autocompletion({ override: [complete], icons: false }),
  hoverTooltip(hover, { hideOnChange: true }),
  keyHover,
  keymap.of([{ key: "F1", run: hoverAtCursor }]),
];
