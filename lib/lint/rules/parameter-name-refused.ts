import { aliasesOf } from "@/lib/schema/targets/aliases";
import { DIALECTS } from "@/lib/schema/targets/dialects";
import { TARGET_LABELS } from "@/lib/schema/targets/target";
import { nodesOf, propertiesOf } from "@/lib/schema/walk";
import { having } from "../conversion";
import type { LintRule } from "../rule";

export const parameterNameRefused: LintRule = {
  id: "parameter-name-refused",
  why: "Whetstone sends an alias and maps it back, but your own agent would get an error for the whole request.",
  howToFix: "Use at most 64 letters, digits and underscores, and map the name in the handler.",
  check({ tools, provider }) {
    const target = provider?.target ?? "anthropic";
    const rule = DIALECTS[target].parameterNames;
    if (!rule) return [];
    const what = `a name that ${TARGET_LABELS[target]} refuses`;
    return tools.flatMap((tool) => {
      const names = nodesOf(tool.inputSchema).flatMap(({ node }) =>
        Object.keys(propertiesOf(node)),
      );
      const refused = [...aliasesOf(names, rule).keys()];
      return refused.map((name) => having(tool, name, provider ? "error" : "warning", what));
    });
  },
};
