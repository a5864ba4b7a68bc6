import type { Unsaved } from "./autosave";
import type { Workbench } from "./create-workbench";

/**
 * A page can close before its last save is through. What is unsaved then waits in the
 * browser's storage, and the next page to open the project takes it up.
 */
export function keepUnsaved({ store, autosave, show }: Workbench): void {
  const key = `unsaved:${store.getState().projectId}`;
  let isStored = false;

  const left = localStorage.getItem(key);
  if (left) {
    const unsaved: Unsaved = JSON.parse(left);
    show(unsaved.project);
    autosave.resume(unsaved);
    localStorage.removeItem(key);
  }

  function onLeaving(event: Event): void {
    const unsaved = autosave.unsaved();
    if (!unsaved) return;
    try {
      localStorage.setItem(key, JSON.stringify(unsaved));
      isStored = true;
    } catch {
      // It is too large to keep, so the browser asks before leaving.
      event.preventDefault();
    }
  }
  window.addEventListener("beforeunload", onLeaving);
  window.addEventListener("pagehide", onLeaving);

  store.subscribe(({ saveState }) => {
    if (!isStored || saveState.status !== "saved") return;
    localStorage.removeItem(key);
    isStored = false;
  });
}
