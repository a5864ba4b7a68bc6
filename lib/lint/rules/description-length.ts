import { PORTABLE_DESCRIPTION } from "@/lib/schema/targets/dialects";
import { code, plural } from "@/lib/utils/phrases";
import { eachTool, type Rule } from "../rule";

export const descriptionLength: Rule = {
  id: "description-length",
  why: "Azure OpenAI and some gateways have refused descriptions over 1,024 characters. Whetstone never cuts one.",
  howToFix: "Move details into the parameters' descriptions, and workflow into the system prompt.",
  check: eachTool(({ name, description }) =>
    description.length > PORTABLE_DESCRIPTION
      ? {
          severity: "note",
          message: `The description of ${code(name)} has ${plural(description.length, "character")}, which not every host takes.`,
        }
      : undefined,
  ),
};
