import { schemaTargetOf } from "@/lib/schema/targets/convert";
import { refusedInPattern } from "@/lib/schema/targets/reactions";
import { TARGET_LABELS } from "@/lib/schema/targets/target";
import { nodesOf, parameterAt } from "@/lib/schema/walk";
import { reportByCause } from "../by-cause";
import type { LintRule } from "../rule";

export const schemaPatternRefused: LintRule = {
  id: "schema-pattern-refused",
  why: "A provider reads patterns with its own engine, and refuses the whole request for one that it cannot read. Whetstone keeps such a pattern off the wire.",
  howToFix:
    "Use plain character classes, or check the value in a refinement and describe the rule in words.",
  check({ tools, provider }) {
    const found = tools.flatMap((tool) => {
      const target = schemaTargetOf(tool, provider?.target ?? "openai");
      return nodesOf(tool.inputSchema).flatMap(({ node: { pattern }, steps }) => {
        const cause = typeof pattern === "string" && refusedInPattern(pattern, target);
        return cause ? { tool, path: parameterAt(steps), cause, target } : [];
      });
    });
    return reportByCause(found, ({ cause, target }, places) => ({
      // Recent versions of the AI SDK take lookarounds out by themselves.
      severity: provider && cause !== "a lookaround" ? "error" : "warning",
      message: `${TARGET_LABELS[target]} refuses ${cause} in a \`pattern\`, in ${places}.`,
    }));
  },
};
