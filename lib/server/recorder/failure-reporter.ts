import { messageOf } from "@/lib/utils/errors";

/** Says on standard error that something was not recorded. Failures in a row with one cause are said once. */
export function createFailureReporter(): (error: unknown) => void {
  let last = "";
  return (error) => {
    const message = `Whetstone could not record a request: ${messageOf(error)}`;
    if (message !== last) console.error(message);
    last = message;
  };
}
