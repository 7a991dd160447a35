// Colours words as the library classes them. Until its answer comes, the old colours move with the text.

import { StateEffect, StateField, type Extension } from "@codemirror/state";
import { Decoration, EditorView, ViewPlugin, type DecorationSet } from "@codemirror/view";
import { Task } from "../common/task";
import { quick } from "../engine/workers";
import { source } from "../write/strategies";
import { spanOf } from "./positions";

const setColours = StateEffect.define<DecorationSet>();

const colours = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(old, { effects, changes }) {
    return effects.find((effect) => effect.is(setColours))?.value ?? old.map(changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});

const painter = ViewPlugin.define((view) => {
  const task = new Task();
  const paint = async (signal: AbortSignal): Promise<void> => {
    const { doc } = view.state;
    const asked = { ...source.value, text: doc.toString() };
    const words = await quick.ask("highlight", asked, { signal });
    const marks = words.map(({ range, kind }) => {
      const { from, to } = spanOf(doc, range);
      return Decoration.mark({ class: `syntax-${kind}` }).range(from, to);
    });
    view.dispatch({ effects: setColours.of(Decoration.set(marks)) });
  };
  task.start(paint);
  return {
    update: ({ docChanged }) => docChanged && task.start(paint),
    destroy: () => task.stop(),
  };
});

export const highlighting: Extension = [colours, painter];
