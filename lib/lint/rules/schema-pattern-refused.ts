import { schemaTargetOf } from "@/lib/schema/targets/convert";
import { refusedInPattern } from "@/lib/schema/targets/reactions";
import { TARGET_LABELS } from "@/lib/schema/targets/target";
import { nodesOf, parameterAt } from "@/lib/schema/walk";
import { having } from "../conversion";
import type { LintRule } from "../rule";

export const schemaPatternRefused: LintRule = {
  id: "schema-pattern-refused",
  why: "A provider reads patterns with its own engine, and refuses the whole request for one that it cannot read. Whetstone keeps such a pattern off the wire.",
  howToFix:
    "Use plain character classes, or check the value in a refinement and describe the rule in words.",
  check: ({ tools, provider }) =>
    tools.flatMap((tool) => {
      const target = schemaTargetOf(tool, provider?.target ?? "openai");
      return nodesOf(tool.inputSchema).flatMap(({ node: { pattern }, steps }) => {
        const feature = typeof pattern === "string" && refusedInPattern(pattern, target);
        if (!feature) return [];
        // Recent versions of the AI SDK take lookarounds out by themselves.
        const severity = provider && feature !== "a lookaround" ? "error" : "warning";
        const what = `${feature} in a \`pattern\`, which ${TARGET_LABELS[target]} refuses`;
        return having(tool, parameterAt(steps), severity, what);
      });
    }),
};
