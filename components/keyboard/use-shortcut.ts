import { useEffect, useEffectEvent } from "react";
import { isTyping, keysOf } from "./keys";

/** Where a shortcut is heard. */
const SCOPES = {
  anywhere: () => true,
  page: () => !document.querySelector("dialog[open]"),
  "outside-text": (event: Event) => !isTyping(event),
};

/** A control that has used the keys itself keeps them, by `preventDefault`. */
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
