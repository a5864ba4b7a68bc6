import type { KeyboardEvent } from "react";

const KEYS = {
  horizontal: ["ArrowLeft", "ArrowRight"],
  vertical: ["ArrowUp", "ArrowDown"],
} as const;
type Axis = keyof typeof KEYS;

/** Where an arrow, Home or End leads among `count` items, if it is one of those keys. */
export function indexAfterKey(
  key: string,
  axis: Axis,
  index: number,
  count: number,
): number | undefined {
  const [back, forward] = KEYS[axis];
  if (key === "Home") return 0;
  if (key === "End") return count - 1;
  if (key === back) return (index <= 0 ? count : index) - 1;
  if (key === forward) return (index + 1) % count;
  return undefined;
}

/** Moves the focus among the handler's enabled buttons, and returns the one that got it. */
export function moveFocus(event: KeyboardEvent<HTMLElement>, axis: Axis): HTMLElement | undefined {
  const items = [...event.currentTarget.querySelectorAll<HTMLElement>("button:enabled")];
  const from = items.indexOf(event.target as HTMLElement);
  const next = items[indexAfterKey(event.key, axis, from, items.length) ?? -1];
  if (next) event.preventDefault();
  next?.focus();
  return next;
}
