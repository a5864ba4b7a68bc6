import { UNNAMED_TOOL } from "@/lib/domain/tool-ids";
import { REJECTED_BY_PROVIDER } from "@/lib/schema/parse-arguments";
import { failureMessage } from "../timeline/flags";
import type { CallRow } from "../timeline/rows";
import { howOften, mistakes, nameOf } from "./call-facts";
import type { Check } from "./diagnosis";

function whatWasWritten(row: CallRow): string {
  if (row.start.name === UNNAMED_TOOL) return "a call that its provider could not read";
  const wasRejected = row.end && failureMessage(row.end)?.startsWith(REJECTED_BY_PROVIDER);
  return `arguments for ${nameOf(row)} that ${wasRejected ? "its provider rejected" : "are not JSON"}`;
}

export const malformedCall: Check = {
  kind: "malformed-call",
  title: "Malformed call",
  find: ({ calls }) =>
    mistakes(calls, "malformed-json").map(({ row, all }) => ({
      row,
      message: `The model wrote ${whatWasWritten(row)}${howOften(all)}.`,
      advice:
        "Send the parse error back as the result, so that it can try again. Strict mode prevents this where the provider has one.",
    })),
};
