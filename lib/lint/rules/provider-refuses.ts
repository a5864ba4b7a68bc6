import { hasError } from "@/lib/domain/problems";
import { groupBy } from "@/lib/utils/collections";
import { reportByCause } from "../by-cause";
import type { LintRule } from "../rule";

/** These have rules of their own, which apply to every provider. */
const COVERED_BY_OTHER_RULES =
  /is a union at its root|has no tuples|is also named|over 1,024 characters|refuses an array without/;

export const providerRefuses: LintRule = {
  id: "provider-refuses",
  why: "One schema that a provider cannot take, or a list that is too large, fails the whole request.",
  howToFix:
    "Reshape the schema as the message says. `whetstone convert` shows what each provider gets.",
  check({ tools, provider }) {
    if (!provider) return [];
    const byId = new Map(tools.map((tool) => [tool.id, tool]));
    const problems = provider.problems.filter(
      ({ message }) => !COVERED_BY_OTHER_RULES.test(message),
    );
    const ofSet = problems.flatMap(({ tool, ...problem }) =>
      tool ? [] : { ...problem, tools: [] },
    );
    const found = [...groupBy(problems, ({ tool }) => tool)].flatMap(([id = "", own]) => {
      const tool = byId.get(id);
      const cause = own.map(({ message }) => message).join(" ");
      return tool ? { tool, path: "", cause, isError: hasError(own) } : [];
    });
    const ofTools = reportByCause(found, ({ cause, isError }, places) => ({
      severity: isError ? "error" : "warning",
      message: `${places} for ${provider.label}: ${cause}`,
    }));
    return [...ofSet, ...ofTools];
  },
};
