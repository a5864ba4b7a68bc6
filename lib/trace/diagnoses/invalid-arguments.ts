import { stringifyJson } from "@/lib/utils/json";
import { code, listed } from "@/lib/utils/phrases";
import { howOften, mistakes, nameOf } from "./call-facts";
import type { Check } from "./diagnosis";

export const invalidArguments: Check = {
  kind: "invalid-arguments",
  title: "Invalid arguments",
  find: ({ calls }) =>
    mistakes(calls, "invalid-arguments").map(({ row, all }) => {
      const paths = all.flatMap(({ end }) => end?.issues?.map(({ path }) => path) ?? []);
      const fields = listed([...new Set(paths)].filter(Boolean).map(code)) || "the arguments";
      const gaveNothing = all.every(({ start }) => stringifyJson(start.arguments) === "{}");
      return {
        row,
        message: gaveNothing
          ? `The model called ${nameOf(row)} without ${fields}${howOften(all)}.`
          : `The model got ${fields} of ${nameOf(row)} wrong${howOften(all)}.`,
        advice: gaveNothing
          ? "If the question gives no such value, this may be the wrong tool: improve the description of the one that you expected. Otherwise say where the value comes from."
          : "Say in the description what each value looks like and where it comes from, with an example.",
        guard: "repair",
        toolId: row.start.toolId,
      };
    }),
};
