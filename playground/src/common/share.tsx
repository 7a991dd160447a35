// The button that makes a link, and the dialog that shows it.

import { useSignal } from "@preact/signals";
import { Link } from "lucide-preact";
import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { Button } from "./controls";
import { complain } from "./notices";

interface Props {
  what: string;
  makeLink: () => string | Promise<string>;
}

export function ShareButton({ what, makeLink }: Props): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const link = useSignal("");
  const isCopied = useSignal(false);

  async function share(): Promise<void> {
    link.value = await makeLink();
    try {
      await navigator.clipboard.writeText(link.value);
      isCopied.value = true;
    } catch {
      isCopied.value = false;
    }
    dialog.current?.showModal();
  }

  return (
    <>
      <Button icon={Link} label="Share" onClick={() => void share().catch(complain)} />
      <dialog ref={dialog} class="card" aria-label={`Share this ${what}`}>
        <h2>{isCopied.value ? "The link is copied" : "Copy this link"}</h2>
        <p class="muted">The link itself holds the {what}. Nothing is uploaded.</p>
        <div class="row">
          <input
            class="grow"
            aria-label="Link"
            readOnly
            value={link.value}
            onFocus={({ currentTarget }) => currentTarget.select()}
          />
          <Button isPrimary label="Done" onClick={() => dialog.current?.close()} />
        </div>
      </dialog>
    </>
  );
}
