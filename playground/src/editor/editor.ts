// The one editor, kept in step with the open strategy and with what the checker finds in it.

import { setDiagnostics } from "@codemirror/lint";
import { Annotation, EditorState } from "@codemirror/state";
import { EditorView, keymap, type ViewUpdate } from "@codemirror/view";
import { signal } from "@preact/signals";
import { complain } from "../common/notices";
import type { Range, TextEdit } from "../engine/protocol";
import { quick } from "../engine/workers";
import { findings } from "../write/checking";
import { current, edit, openings, source } from "../write/strategies";
import { assistance, diagnosticOf } from "./assistance";
import { basics } from "./basics";
import { highlighting } from "./highlight";
import { parameters, withParameters, withValue, type Slider } from "./parameters";
import { changesOf, spanOf } from "./positions";

/** Marks a change that was made in another tab, and is stored already. */
const fromOtherTab = Annotation.define<boolean>();

export const editor = new EditorView();
export const sliders = signal<Slider[]>([]);

function shows(text: string | undefined): boolean {
  return editor.state.doc.toString() === text;
}

/** The edits are dropped unless the editor still has the `text` that they were made for. */
export function applyEdits(edits: TextEdit[], text: string): void {
  if (!shows(text)) return;
  editor.dispatch({ changes: changesOf(editor.state.doc, edits) });
  editor.focus();
}

export function select(range: Range): void {
  const { from, to } = spanOf(editor.state.doc, range);
  editor.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
  editor.focus();
}

export function format(): boolean {
  const asked = source.value;
  quick.ask("format", asked).then((edits) => applyEdits(edits, asked.text), complain);
  return true;
}

export function setParameter(name: string, value: number): void {
  editor.dispatch(withValue(editor.state, name, value, shows(findings.value?.text)));
}

function afterUpdate({ state, docChanged, transactions }: ViewUpdate): void {
  sliders.value = state.field(parameters);
  const isOwnEdit = docChanged && !transactions.some((one) => one.annotation(fromOtherTab));
  if (isOwnEdit) edit(state.doc.toString());
}

/** With a new history, so that undoing cannot bring one strategy's text into another. */
function showOpened(): void {
  const extensions = [
    assistance,
    basics,
    highlighting,
    parameters,
    keymap.of([{ key: "Shift-Alt-f", run: format }]),
    EditorView.updateListener.of(afterUpdate),
  ];
  editor.setState(EditorState.create({ doc: current.value.text, extensions }));
  editor.scrollDOM.scrollTop = 0;
  sliders.value = [];
  findings.value = null;
}

function showFindings(found: typeof findings.value): void {
  if (!found || !shows(found.text)) return;
  const { state } = editor;
  const apply = (edits: TextEdit[]): void => applyEdits(edits, found.text);
  const marks = found.problems.map((problem) => diagnosticOf(state, problem, apply));
  const places = found.parameters ? withParameters(state, found.parameters) : {};
  editor.dispatch(setDiagnostics(state, marks), places);
}

export function startEditor(): void {
  let shown: number | null = null;
  current.subscribe(({ text }) => {
    if (shown !== openings.value) {
      shown = openings.value;
      showOpened();
    } else if (!shows(text)) {
      const changes = { from: 0, to: editor.state.doc.length, insert: text };
      editor.dispatch({ changes, annotations: fromOtherTab.of(true) });
    }
  });
  findings.subscribe(showFindings);
}
