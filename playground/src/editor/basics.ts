// What any editor does, from CodeMirror's own parts. Tab is not bound, so it leaves the editor.

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { nextDiagnostic } from "@codemirror/lint";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { MAX_TEXT, TEXT_TOO_LARGE } from "../common/limits";
import { complain } from "../common/notices";

const sizeLimit = EditorState.changeFilter.of(({ newDoc }) => {
  const fits = newDoc.length <= MAX_TEXT;
  if (!fits) complain(`That is too much text. ${TEXT_TOO_LARGE}`);
  return fits;
});

export const basics: Extension = [
  lineNumbers(),
  highlightSpecialChars(),
  history(),
  bracketMatching(),
  closeBrackets(),
  sizeLimit,
  EditorView.lineWrapping,
  EditorView.contentAttributes.of({ "aria-label": "The strategy's text", tabindex: "0" }),
  EditorState.languageData.of(() => [{ commentTokens: { line: "//" } }]),
  keymap.of([
    ...closeBracketsKeymap,
    ...defaultKeymap,
    ...historyKeymap,
    { key: "F8", run: nextDiagnostic },
  ]),
];
