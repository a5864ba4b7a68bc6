import type { Check } from "./diagnosis";

export const unreadContent: Check = {
  kind: "unread-content",
  title: "Content not read",
  find: ({ timeline }) =>
    timeline.rows.flatMap((row) =>
      row.kind === "note" && row.notice.kind === "unread-content"
        ? {
            row,
            message: row.notice.message,
            advice:
              "Calls and failures in it are missing here, so other findings may be wrong. Look at it in the original, or convert it to a format that Whetstone reads.",
          }
        : [],
    ),
};
