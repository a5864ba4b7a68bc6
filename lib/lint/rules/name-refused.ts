import { aliasesOf } from "@/lib/schema/targets/aliases";
import { DIALECTS } from "@/lib/schema/targets/dialects";
import { TARGET_LABELS } from "@/lib/schema/targets/target";
import { code, listed } from "@/lib/utils/phrases";
import { eachTool, type LintRule } from "../rule";

const HOSTED = ["openai", "anthropic", "gemini"] as const;
const PORTABLE = { refused: /[^\w-]/g, maxLength: 64, letterFirst: true };

export const nameRefused: LintRule = {
  id: "name-refused",
  why: "Whetstone sends an alias and maps it back, but your own agent would get an error for the whole request.",
  howToFix: "Use at most 64 letters, digits, underscores and hyphens, and start with a letter.",
  check(toolset) {
    const names = toolset.tools.map(({ name }) => name);
    const chosen = toolset.provider?.target;
    const refusers = (chosen ? [chosen] : HOSTED).map((target) => ({
      label: TARGET_LABELS[target],
      aliases: aliasesOf(names, DIALECTS[target].toolNames),
    }));
    const portable = aliasesOf(names, PORTABLE);
    return eachTool(({ id, name }) => {
      const refusing = refusers.filter(({ aliases }) => aliases.has(name));
      const alias = portable.get(name);
      if (refusing.length === 0 || alias === undefined) return undefined;
      return {
        severity: refusing.length === refusers.length ? "error" : "warning",
        message: `The name ${code(name)} is refused by ${listed(refusing.map(({ label }) => label))}.`,
        fix: { label: `Rename to ${alias}`, edits: [{ kind: "rename", toolId: id, name: alias }] },
      };
    })(toolset);
  },
};
