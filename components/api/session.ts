export const SESSION_ENDED = "Your session has ended. Sign in again, and then try once more.";

const listeners = new Set<() => void>();
let hasEnded = false;

/** For `useSyncExternalStore`: whether the server has said that this browser is not signed in. */
export const session = {
  hasEnded: (): boolean => hasEnded,
  subscribe(notify: () => void): () => void {
    listeners.add(notify);
    return () => listeners.delete(notify);
  },
};

/** Takes the status of a reply from a route that needs a session, and says whether that has ended. */
export function noteStatus(status: number): boolean {
  hasEnded = status === 401;
  for (const notify of listeners) notify();
  return hasEnded;
}

/** Asks the server. A server that does not answer has not ended the session. */
export function checkSessionEnded(): Promise<boolean> {
  return fetch("/api/session").then(
    ({ status }) => noteStatus(status),
    () => false,
  );
}
