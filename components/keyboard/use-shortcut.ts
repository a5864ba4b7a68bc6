import { useEffect, useEffectEvent } from "react";
import { isTyping, keysOf } from "./keys";

/** Where a shortcut is active. */
const SCOPES = {
  anywhere: () => true,
  page: () => !document.querySelector("dialog[open]"),
  "outside-text": (event: Event) => !isTyping(event),
};

/** A control that handles the keys itself calls `preventDefault`, and the shortcut is then skipped. */
export function useShortcut(
  keys: string,
  scope: keyof typeof SCOPES,
  action: (() => unknown) | undefined,
): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (!action || event.defaultPrevented || keysOf(event) !== keys || !SCOPES[scope](event))
      return;
    event.preventDefault();
    if (!event.repeat) action();
  });
  useEffect(() => {
    window.addEventListener("keydown", onKeyDown);
    return () => window.removeEventListener("keydown", onKeyDown);
  }, []);
}
