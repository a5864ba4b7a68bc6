import { MAX_PORTABLE_DESCRIPTION } from "@/lib/schema/targets/dialects";
import { code, plural } from "@/lib/utils/phrases";
import { eachTool, type LintRule } from "../rule";

export const descriptionLength: LintRule = {
  id: "description-length",
  why: "Azure OpenAI and some gateways have refused descriptions over 1,024 characters. Whetstone never truncates a description.",
  howToFix: "Move details into the parameters' descriptions, and workflow into the system prompt.",
  check: eachTool(({ name, description }) =>
    description.length > MAX_PORTABLE_DESCRIPTION
      ? {
          severity: "note",
          message: `The description of ${code(name)} has ${plural(description.length, "character")}, which some providers reject.`,
        }
      : undefined,
  ),
};
