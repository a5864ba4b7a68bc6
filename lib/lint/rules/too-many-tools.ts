import { plural } from "@/lib/domain/values";
import { DIALECTS } from "@/lib/schema/targets/dialects";
import type { Rule } from "../rule";

const MANY = 40;

export const tooManyTools: Rule = {
  id: "too-many-tools",
  why: "Models pick worse as the list grows, and providers cap its length. Whetstone never trims it.",
  howToFix: "Turn off what this agent does not need, merge families, or split them between agents.",
  check({ tools, provider }) {
    if (tools.length <= MANY) return [];
    const count = `The model has to choose among ${plural(tools.length, "tool")}`;
    const most = DIALECTS.openai.mostTools ?? Number.POSITIVE_INFINITY;
    if (tools.length <= most) return [{ severity: "note", tools: [], message: `${count}.` }];
    // A chosen provider's own cap is for `provider-refuses` to report.
    const cap = provider ? "" : `, and OpenAI's Chat Completions takes at most ${most}`;
    return [{ severity: "warning", tools: [], message: `${count}${cap}.` }];
  },
};
