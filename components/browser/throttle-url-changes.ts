const BURST_MS = 100;

export type UrlThrottle = { write: (change: () => void) => void; cancel: () => void };

/** `Link` and `useNavigate` set this while the next page loads. Changing the address would cancel that. */
function isNavigating(): boolean {
  return document.body.hasAttribute("data-navigating");
}

/**
 * Browsers limit how often the URL may change, and a held arrow key is faster, so a burst is
 * written at its end. A single change is written at once: a late one would undo the next navigation.
 */
export function throttleUrlChanges(): UrlThrottle {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let changedAt = Number.NEGATIVE_INFINITY;
  return {
    write(change) {
      clearTimeout(timer);
      if (performance.now() - changedAt > BURST_MS) change();
      else timer = setTimeout(() => isNavigating() || change(), BURST_MS);
      changedAt = performance.now();
    },
    cancel: () => clearTimeout(timer),
  };
}
