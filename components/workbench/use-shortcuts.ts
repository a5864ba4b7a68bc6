import { useEffect } from "react";
import { useWorkbenchStore } from "./store";

/** Whether the event belongs to a text box or a dialog, which have keys and pasting of their own. */
export function isTyping({ target }: Event): boolean {
  const own = "input:not([type=checkbox],[type=radio]), textarea, [contenteditable], dialog";
  return target instanceof Element && target.closest(own) !== null;
}

export function useShortcuts(): void {
  const store = useWorkbenchStore();
  useEffect(() => {
    function actionFor(event: KeyboardEvent): (() => unknown) | undefined {
      const { tryAgain, saveNow, undo, redo } = store.getState();
      const key = event.key.toLowerCase();
      if (key === "enter") return document.querySelector("dialog[open]") ? undefined : tryAgain;
      if (key === "s") return saveNow;
      if (isTyping(event)) return undefined;
      if (key === "z") return event.shiftKey ? redo : undo;
      return key === "y" ? redo : undefined;
    }
    function onKeyDown(event: KeyboardEvent): void {
      if (event.defaultPrevented || !(event.metaKey || event.ctrlKey)) return;
      const action = actionFor(event);
      if (!action) return;
      event.preventDefault();
      if (!event.repeat) action();
    }
    window.addEventListener("keydown", onKeyDown);
    return () => window.removeEventListener("keydown", onKeyDown);
  }, [store]);
}
