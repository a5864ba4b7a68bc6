import { parseJsonOrThrow, stringifyJson } from "@/lib/utils/json";
import type { Unsaved } from "./autosave";
import type { OpenProject } from "./create-project-store";

/** A page that is still here after this long was not leaving. */
const LEAVING_MS = 10_000;

/**
 * A page can close before its last save completes. What is unsaved then waits in the
 * browser's storage, and the next page to open the project saves it.
 */
export function keepUnsaved({ store, autosave, show }: OpenProject): void {
  const key = `unsaved:${store.getState().projectId}`;
  let kept: Unsaved | undefined;

  const left = localStorage.getItem(key);
  if (left) {
    const unsaved: Unsaved = parseJsonOrThrow(left);
    show(unsaved.project);
    autosave.resume(unsaved);
    localStorage.removeItem(key);
  }

  function onLeaving(event: Event): void {
    const unsaved = autosave.unsaved();
    if (!unsaved) return;
    try {
      localStorage.setItem(key, stringifyJson(unsaved));
      kept = unsaved;
    } catch {
      // It is too large to keep, so the browser asks before leaving.
      event.preventDefault();
    }
  }
  window.addEventListener("beforeunload", onLeaving);
  window.addEventListener("pagehide", onLeaving);

  function forget(unsaved: Unsaved): void {
    if (kept !== unsaved) return;
    localStorage.removeItem(key);
    kept = undefined;
  }

  store.subscribe(({ saveState, project }) => {
    if (!kept || saveState.status !== "saved") return;
    // A reload may have read the project just before this save, and then still needs the copy.
    if (project === kept.project) setTimeout(forget, LEAVING_MS, kept);
    else forget(kept);
  });
}
