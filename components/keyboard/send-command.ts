import { type Command, usePending } from "./use-command";

const WAIT_MS = 10_000;
let expiry: ReturnType<typeof setTimeout> | undefined;

/** Its handler may be on a page that is still loading. If no handler appears, the command expires, so that it does not run on a later visit. */
export function sendCommand(command: Command): void {
  clearTimeout(expiry);
  usePending.setState({ command });
  expiry = setTimeout(() => usePending.setState({ command: undefined }), WAIT_MS);
}
