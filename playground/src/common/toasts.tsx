// Notices and downloads, in a bar at the foot of the page.

import { X } from "lucide-preact";
import type { VNode } from "preact";
import { downloads, type Download } from "../engine/downloads";
import { Button, Message } from "./controls";
import { sentence } from "./format";
import { dismiss, notices, type Notice } from "./notices";

export function Toasts(): VNode {
  return (
    <aside class="toasts" aria-label="Notices">
      {downloads.value.map((download) => (
        <DownloadToast key={download.name} {...download} />
      ))}
      {notices.value.map((notice) => (
        <NoticeToast key={notice.text} notice={notice} />
      ))}
    </aside>
  );
}

function DownloadToast({ name, loaded, total, stop }: Download): VNode {
  const megabytes = (bytes: number): string => (bytes / 1e6).toFixed(1);
  return (
    <div class="toast">
      <label class="grow">
        Downloading the network <code>{name}</code>: {megabytes(loaded)} of {megabytes(total)} MB
        <progress value={loaded} max={total} />
      </label>
      <Button icon={X} label="Stop the download" isIconOnly onClick={stop} />
    </div>
  );
}

function NoticeToast({ notice }: { notice: Notice }): VNode {
  const undo = (): void => {
    dismiss(notice);
    notice.undo?.();
  };
  return (
    <div
      class={notice.isError ? "toast error" : "toast"}
      role={notice.isError ? "alert" : "status"}
    >
      <p class="grow">
        <Message text={sentence(notice.text)} />
      </p>
      {notice.undo && <Button label="Bring it back" onClick={undo} />}
      <Button icon={X} label="Dismiss" isIconOnly onClick={() => dismiss(notice)} />
    </div>
  );
}
