import { hasError } from "@/lib/domain/problems";
import { groupBy } from "@/lib/utils/collections";
import type { LintRule, ToolSymptom } from "../rule";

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
    const ofTools = [...groupBy(problems, ({ tool }) => tool)].flatMap(
      ([id = "", own]): ToolSymptom[] => {
        const tool = byId.get(id);
        const said =
          `for ${provider.label}: ${own.map(({ message }) => message).join(" ")}`.replace(
            /\.$/,
            "",
          );
        const severity = hasError(own) ? "error" : "warning";
        return tool ? [{ tool, severity, predicate: [said, said] }] : [];
      },
    );
    return [...ofSet, ...ofTools];
  },
};
