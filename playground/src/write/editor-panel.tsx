// The editor, with its tools above and its problems below.

import { useComputed } from "@preact/signals";
import { Download, FolderOpen, Trash2, WandSparkles } from "lucide-preact";
import type { VNode } from "preact";
import { Button, FileButton } from "../common/controls";
import { saveFile } from "../common/files";
import { linkToStrategy } from "../common/links";
import { complain } from "../common/notices";
import { ShareButton } from "../common/share";
import { editor, format } from "../editor/editor";
import { Choices } from "./choices";
import { openStrategyFiles } from "./opening";
import { Problems } from "./problems";
import { current, find, isOwn, lastOpen, LINKED, open, removeCurrent } from "./strategies";

export function EditorPanel(): VNode {
  const name = useComputed(() => current.value.name).value;
  return (
    <section class="card editor-panel" aria-label="The strategy">
      <div class="row toolbar">
        <select
          class="grow"
          aria-label="Strategy"
          value={name}
          onChange={({ currentTarget }) => open(find(currentTarget.value) ?? current.value)}
        >
          {!find(name) && <option value={name}>{name === LINKED ? "From a link" : name}</option>}
          <Choices />
        </select>
        {isOwn(name) && <Button icon={Trash2} label="Delete" isIconOnly onClick={removeCurrent} />}
        <div class="row tools">
          <Button icon={WandSparkles} label="Format" onClick={format} />
          <FileButton
            icon={FolderOpen}
            label="Open"
            takesSeveral
            onFiles={(files) => void openStrategyFiles(files).catch(complain)}
          />
          <Button icon={Download} label="Save" onClick={save} />
          <ShareButton what="strategy" makeLink={() => linkToStrategy(current.value.text)} />
        </div>
      </div>
      {name === LINKED && (
        <div class="row banner">
          <p class="grow">This came with a link. Edit it to keep a copy; your own text stays.</p>
          <Button label={`Back to ${lastOpen().name}`} onClick={() => open(lastOpen())} />
        </div>
      )}
      <div class="editor" ref={mountEditor} />
      <Problems />
    </section>
  );
}

function mountEditor(element: HTMLElement | null): void {
  element?.append(editor.dom);
}

function save(): void {
  const { name, text } = current.value;
  saveFile(isOwn(name) ? name : `${name}.strat`, text);
}
