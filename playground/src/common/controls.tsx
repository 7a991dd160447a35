// The buttons and messages that all screens use.

import { CircleAlert, Square, type LucideIcon } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { useRef } from "preact/hooks";
import { sentence } from "./format";

interface ButtonProps {
  icon?: LucideIcon;
  label: string;
  /** The label is then only a tooltip, and the button's name for a screen reader. */
  isIconOnly?: boolean;
  isPrimary?: boolean;
  isDisabled?: boolean;
  onClick: () => void;
}

/** A disabled one keeps the focus, so that a keyboard user does not lose their place. */
export function Button(props: ButtonProps): VNode {
  const { icon: Icon, label, isIconOnly, isPrimary, isDisabled, onClick } = props;
  return (
    <button
      type="button"
      class={isPrimary ? "button primary" : "button"}
      title={isIconOnly ? label : undefined}
      aria-label={isIconOnly ? label : undefined}
      aria-disabled={isDisabled}
      onClick={isDisabled ? undefined : () => onClick()}
    >
      {Icon && <Icon aria-hidden="true" />}
      {!isIconOnly && label}
    </button>
  );
}

interface FileButtonProps extends Omit<ButtonProps, "onClick"> {
  takesSeveral?: boolean;
  onFiles: (files: File[]) => void;
}

export function FileButton({ takesSeveral, onFiles, ...button }: FileButtonProps): VNode {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button {...button} onClick={() => input.current?.click()} />
      <input
        ref={input}
        type="file"
        multiple={takesSeveral}
        hidden
        onChange={({ currentTarget }) => {
          const files = [...(currentTarget.files ?? [])];
          // Or else choosing the same file again would change nothing.
          currentTarget.value = "";
          if (files.length > 0) onFiles(files);
        }}
      />
    </>
  );
}

/** One of the library's messages, in which backticks mark code. It is only ever text. */
export function Message({ text }: { text: string }): VNode {
  const parts = text.split(/`([^`]+)`/);
  return <>{parts.map((part, place) => (place % 2 === 1 ? <code>{part}</code> : part))}</>;
}

export function Failure({
  text,
  retry,
}: {
  text: string | null;
  retry?: () => void;
}): VNode | null {
  if (text === null) return null;
  return (
    <div class="failure" role="alert">
      <CircleAlert aria-hidden="true" />
      <p>
        <Message text={sentence(text)} />
      </p>
      {retry && <Button label="Try again" onClick={retry} />}
    </div>
  );
}

export function Busy({ children, stop }: { children: ComponentChildren; stop: () => void }): VNode {
  return (
    <div class="busy">
      <span class="spinner" />
      <span>{children}</span>
      <Button icon={Square} label="Stop" onClick={stop} />
    </div>
  );
}
