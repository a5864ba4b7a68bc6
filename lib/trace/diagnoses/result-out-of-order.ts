import { nameOf } from "./call-facts";
import type { Check } from "./diagnosis";

export const resultOutOfOrder: Check = {
  kind: "result-out-of-order",
  title: "Result out of order",
  find: ({ calls }) =>
    calls.flatMap((row) =>
      row.notices
        .filter(({ kind }) => kind === "result-out-of-order")
        .map(({ message }) => ({
          row,
          message: `The result of ${nameOf(row)} does not directly follow its call. ${message}`,
          advice:
            "Providers refuse such a history, on every later turn too. Send all the results of a reply straight after it, and any other text or image after the last result.",
        })),
    ),
};
