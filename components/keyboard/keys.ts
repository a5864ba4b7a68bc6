/** The shortcuts, as `Kbd` shows them. Listeners, hints, the palette and the sheet all read this. */
export const KEYS = {
  palette: "Mod K",
  shortcuts: "?",
  run: "Mod Enter",
  runCases: "Mod Shift Enter",
  undo: "Mod Z",
  redo: "Mod Shift Z",
  redoToo: "Mod Y",
  save: "Mod S",
} as const;

type KeyPress = Pick<KeyboardEvent, "key" | "ctrlKey" | "metaKey" | "shiftKey" | "altKey">;

/** What was pressed, written as in `KEYS`. */
export function keysOf({ key, ctrlKey, metaKey, shiftKey, altKey }: KeyPress): string {
  // Ctrl with Alt is AltGr, which types a character.
  if (!(ctrlKey || metaKey) || altKey) return key;
  return `Mod ${shiftKey ? "Shift " : ""}${key.length > 1 ? key : key.toUpperCase()}`;
}

/** Whether the event belongs to a text box or a dialog, which have keys and pasting of their own. */
export function isTyping({ target }: Event): boolean {
  const own = "input:not([type=checkbox],[type=radio]), textarea, [contenteditable], dialog";
  return target instanceof Element && target.closest(own) !== null;
}
