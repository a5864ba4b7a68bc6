import { MAX_PORTABLE_DESCRIPTION } from "@/lib/schema/targets/dialects";
import { eachTool, type LintRule } from "../rule";

export const descriptionLength: LintRule = {
  id: "description-length",
  harm: "waste",
  why: "Azure OpenAI and some gateways have refused descriptions over 1,024 characters. Whetstone never truncates a description.",
  howToFix: "Move details into the parameters' descriptions, and workflow into the system prompt.",
  check: eachTool(({ description }) => {
    const end = "over 1,024 characters, which some providers reject";
    return description.length > MAX_PORTABLE_DESCRIPTION
      ? [
          {
            severity: "note",
            predicate: [`has a description of ${end}`, `have descriptions of ${end}`],
          },
        ]
      : undefined;
  }),
};
