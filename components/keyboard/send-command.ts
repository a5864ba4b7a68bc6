import { type Command, usePending } from "./use-command";

const WAIT_MS = 10_000;
let expiry: ReturnType<typeof setTimeout> | undefined;

/** Its taker may be on a page that is still loading. If none comes, it must not act on a later visit. */
export function sendCommand(command: Command): void {
  clearTimeout(expiry);
  usePending.setState({ command });
  expiry = setTimeout(() => usePending.setState({ command: undefined }), WAIT_MS);
}
