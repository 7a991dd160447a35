import type { VNode } from "preact";
import { ComparePanel } from "../compare/panel";
import { EditorPanel } from "./editor-panel";
import { GamePanel } from "./game-panel";
import { Sliders } from "./sliders";

export function WriteScreen(): VNode {
  return (
    <div class="write">
      <GamePanel />
      <div class="stack workbench">
        <EditorPanel />
        <Sliders />
        <ComparePanel />
      </div>
    </div>
  );
}
