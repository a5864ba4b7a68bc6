import { howOften, mistakes, nameOf } from "./call-facts";
import type { Check } from "./diagnosis";

export const malformedCall: Check = {
  kind: "malformed-call",
  title: "Malformed call",
  find: ({ calls }) =>
    mistakes(calls, "malformed-json").map(({ row, all }) => ({
      row,
      message: `The model wrote arguments for ${nameOf(row)} that are not JSON${howOften(all)}.`,
      advice:
        "Send the parse error back as the result, so that it can try again. Strict mode prevents this where the provider has one.",
    })),
};
