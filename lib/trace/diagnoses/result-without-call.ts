import type { Check } from "./diagnosis";

export const resultWithoutCall: Check = {
  kind: "result-without-call",
  title: "Result with no call",
  find: ({ timeline }) =>
    timeline.rows.flatMap((row) =>
      row.kind === "note" && row.notice.kind === "result-without-call"
        ? {
            row,
            message: "A tool result does not match any call that was waiting for one.",
            advice:
              "Providers refuse such a history. Keep the reply that made the call, send each result once with its call's id, and trim history by whole steps.",
          }
        : [],
    ),
};
