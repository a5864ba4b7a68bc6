import { parametersOf } from "@/lib/schema/parameters";
import { having } from "../conversion";
import { symptomsOfUnstated, unstated } from "../hidden-constraints";
import type { LintRule } from "../rule";
import type { LintTool } from "../toolset";

const IGNORED = "a default inside `.optional()`, which Zod 3 never applies";
const REQUIRED =
  'a default, yet `z.toJSONSchema` without `io: "input"` tells the model that a value is required';
const LEFT_OUT = "left out of the JSON Schema that Zod makes";

/** The optional parameters that the user's own converter lists as required. */
function madeRequired({ inputSchema, writtenSchema, zod }: LintTool): string[] {
  if (zod !== 4 || !writtenSchema) return [];
  const required = parametersOf(writtenSchema).filter((parameter) => parameter.required);
  const paths = new Set(required.map(({ path }) => path.join(".")));
  return parametersOf(inputSchema).flatMap(({ path, required: isRequired }) =>
    !isRequired && paths.has(path.join(".")) ? path.join(".") : [],
  );
}

export const schemaZodDrops: LintRule = {
  id: "schema-zod-drops",
  harm: "bad-arguments",
  why: "The code reads as if the model were told of a default or a limit, but the JSON Schema that Zod makes says something else.",
  howToFix:
    "Put checks and `.default()` before a `.transform()` or `.pipe()`, or state them in the description. Otherwise do as the message says.",
  check: ({ tools }) =>
    tools.flatMap((tool) => {
      const dropped = (tool.droppedByZod ?? []).map((one) => ({
        ...one,
        tool,
        path: one.path.join("."),
      }));
      const ignored = dropped.filter(({ keyword }) => tool.zod === 3 && keyword === "default");
      const hidden = dropped.filter((one) => !ignored.includes(one)).flatMap(unstated);
      return [
        ...ignored.map(({ path }) => having(tool, path, "warning", IGNORED)),
        ...madeRequired(tool).map((path) => having(tool, path, "warning", REQUIRED)),
        ...symptomsOfUnstated(hidden, [`is ${LEFT_OUT}`, `are ${LEFT_OUT}`]),
      ];
    }),
};
