import { type RefObject, useEffect, useEffectEvent, useRef } from "react";
import { create } from "zustand";

export type DialogName =
  "add-tool" | "agent-edits" | "apply" | "connections" | "findings" | "similarity" | "take-edits";

/** What the palette can ask of a part of the page that keeps its own state. */
export type Command =
  | DialogName
  | "import"
  | "ask"
  | "ask-two"
  | "connect-agent"
  | "export"
  | "faults"
  | "guards"
  | "model"
  | "new-conversation"
  | "run-cases"
  | "share";

/** The command that no component has handled yet. */
export const usePending = create<{ command?: Command }>(() => ({}));

export function useCommand<Taken extends Command>(
  commands: readonly Taken[],
  take: (command: Taken) => unknown,
): void {
  const command = usePending((pending) => commands.find((each) => each === pending.command));
  const onCommand = useEffectEvent(take);
  useEffect(() => {
    if (!command) return;
    // After this render, since a popover that opens renders at once.
    const timer = setTimeout(() => {
      usePending.setState({ command: undefined });
      onCommand(command);
    });
    return () => clearTimeout(timer);
  }, [command]);
}

/** A ref for the control that the command focuses and clicks. */
export function useCommandTarget<Control extends HTMLElement = HTMLButtonElement>(
  command: Command,
): RefObject<Control | null> {
  const control = useRef<Control>(null);
  useCommand([command], () => {
    control.current?.focus();
    control.current?.click();
  });
  return control;
}
