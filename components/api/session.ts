import { create } from "zustand";

export const SESSION_ENDED = "Your session has ended. Sign in again, and then try once more.";

/** Whether the server has said that this browser is not signed in. */
export const useSessionEnded = create(() => false);

/** Takes the status of a reply from a route that needs a session, and says whether that has ended. */
export function noteStatus(status: number): boolean {
  useSessionEnded.setState(status === 401);
  return useSessionEnded.getState();
}

/** Asks the server. A server that does not answer has not ended the session. */
export function checkSessionEnded(): Promise<boolean> {
  return fetch("/api/session").then(
    ({ status }) => noteStatus(status),
    () => false,
  );
}
