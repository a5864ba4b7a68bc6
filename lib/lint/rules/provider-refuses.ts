import { code } from "@/lib/utils/phrases";
import type { LintRule, RuleReport } from "../rule";

/** These have rules of their own, which apply to every provider. */
const COVERED_BY_OTHER_RULES =
  /is a union at its root|has no tuples|is also named|over 1,024 characters/;

export const providerRefuses: LintRule = {
  id: "provider-refuses",
  why: "One schema that a provider cannot take, or a list that is too large, fails the whole request.",
  howToFix:
    "Reshape the schema as the message says. `whetstone convert` shows what each provider gets.",
  check({ tools, provider }) {
    if (!provider) return [];
    const byId = new Map(tools.map((tool) => [tool.id, tool]));
    const reports = new Map<string | undefined, RuleReport>();
    for (const { tool: id, severity, message } of provider.problems) {
      if (COVERED_BY_OTHER_RULES.test(message)) continue;
      const tool = byId.get(id ?? "");
      const earlier = reports.get(id);
      const opening = tool ? `${code(tool.name)} for ${provider.label}: ` : "";
      reports.set(id, {
        severity: earlier?.severity === "error" ? "error" : severity,
        tools: tool ? [tool] : [],
        message: earlier ? `${earlier.message} ${message}` : opening + message,
      });
    }
    return [...reports.values()];
  },
};
