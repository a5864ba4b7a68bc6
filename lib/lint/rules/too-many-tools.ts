import { DIALECTS } from "@/lib/schema/targets/dialects";
import { plural } from "@/lib/utils/phrases";
import type { LintRule } from "../rule";

const MANY = 40;

export const tooManyTools: LintRule = {
  id: "too-many-tools",
  harm: "waste",
  why: "Models choose less accurately as the list grows, and providers limit its length.",
  howToFix:
    "Turn on the shortlist guard (`--shortlist`), turn off what this agent does not need, merge similar tools, or split them between agents.",
  check({ tools, provider }) {
    if (tools.length <= MANY) return [];
    const count = `The model has to choose among ${plural(tools.length, "tool")}`;
    const most = DIALECTS.openai.maxTools ?? Number.POSITIVE_INFINITY;
    const about = { tools: [], guard: "shortlist" as const };
    if (tools.length <= most) return [{ ...about, severity: "note", message: `${count}.` }];
    // A chosen provider's own cap is for `provider-refuses` to report.
    const cap = provider ? "" : `, and OpenAI's Chat Completions takes at most ${most}`;
    return [{ ...about, severity: "warning", message: `${count}${cap}.` }];
  },
};
