import type { Check } from "./diagnosis";

const MAX_QUOTE_LENGTH = 300;

/** Our own runs report this as their ending. In a transcript it would otherwise pass as healthy. */
export const providerError: Check = {
  kind: "provider-error",
  title: "Request failed",
  find({ timeline: { imported, rows } }) {
    const row = rows.findLast((each) => each.kind === "step");
    const error = imported && row?.end?.error;
    if (!row || !error) return [];
    return [
      {
        row,
        message: `The turn ended with a failed request to the model: ${error.message.slice(0, MAX_QUOTE_LENGTH)}`,
        advice:
          "Retry a rate limit or an outage with a wait. For a refused request, correct what the message names.",
      },
    ];
  },
};
