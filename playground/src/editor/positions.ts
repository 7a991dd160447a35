// The library's lines and columns, as CodeMirror's offsets.

import type { ChangeSpec, Text } from "@codemirror/state";
import type { Position, Range, TextEdit } from "../engine/protocol";

export function positionOf(doc: Text, offset: number): Position {
  const line = doc.lineAt(offset);
  return { line: line.number - 1, column: offset - line.from };
}

function offsetOf(doc: Text, position: Position): number {
  if (position.line >= doc.lines) return doc.length;
  const line = doc.line(position.line + 1);
  return Math.min(line.from + position.column, line.to);
}

export function spanOf(doc: Text, range: Range): { from: number; to: number } {
  return { from: offsetOf(doc, range.start), to: offsetOf(doc, range.end) };
}

export function changesOf(doc: Text, edits: TextEdit[]): ChangeSpec {
  return edits.map(({ range, text }) => ({ ...spanOf(doc, range), insert: text }));
}
