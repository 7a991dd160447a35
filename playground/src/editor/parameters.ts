// Where each parameter's value is written. The places follow edits, so a slider need not wait for a check.

import { StateEffect, StateField, type EditorState, type TransactionSpec } from "@codemirror/state";
import type { Parameter } from "../engine/protocol";
import { spanOf } from "./positions";

export interface Slider extends Omit<Parameter, "range"> {
  from: number;
  to: number;
}

const setAll = StateEffect.define<Slider[]>();
const setOne = StateEffect.define<{ name: string; value: number }>();

export const parameters = StateField.define<Slider[]>({
  create: () => [],
  update(old, { effects, changes }) {
    const all = effects.find((effect) => effect.is(setAll))?.value;
    if (all || changes.empty) return all ?? old;
    const set = effects.find((effect) => effect.is(setOne))?.value;
    return old.map((slider) => ({
      ...slider,
      value: set?.name === slider.name ? set.value : slider.value,
      from: changes.mapPos(slider.from, -1),
      to: changes.mapPos(slider.to, 1),
    }));
  },
});

/** One with no range that is worked out from others gets no slider, which would replace its formula. */
export function withParameters(state: EditorState, found: Parameter[]): TransactionSpec {
  const sliders = found.map(({ range, ...rest }) => ({ ...rest, ...spanOf(state.doc, range) }));
  const isFree = (slider: Slider): boolean => slider.bounds !== null || isNumber(state, slider);
  return { effects: setAll.of(sliders.filter(isFree)) };
}

/** `isChecked` says that the places are of this very text. If not, only a number is replaced. */
export function withValue(
  state: EditorState,
  name: string,
  value: number,
  isChecked: boolean,
): TransactionSpec {
  const slider = state.field(parameters).find((slider) => slider.name === name);
  if (!slider || !(isChecked || isNumber(state, slider))) return {};
  return {
    changes: { from: slider.from, to: slider.to, insert: String(value) },
    effects: setOne.of({ name, value }),
  };
}

function isNumber(state: EditorState, { from, to }: Slider): boolean {
  return /^-?[\d.]+(e[-+]?\d+)?$/i.test(state.sliceDoc(from, to));
}
