import { parametersOf } from "@/lib/schema/parameters";
import { reportByCause } from "../by-cause";
import { reportUnstated, unstated } from "../hidden-constraints";
import type { LintRule } from "../rule";
import type { LintTool } from "../toolset";

const IGNORED = "Zod 3 never applies a default that is inside `.optional()`";
const REQUIRED =
  'Without `io: "input"`, `z.toJSONSchema` tells the model that a parameter with a default is required';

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
  why: "The code reads as if the model were told of a default or a limit, but the JSON Schema that Zod makes says something else.",
  howToFix:
    "Put checks and `.default()` before a `.transform()` or `.pipe()`, or state them in the description. Otherwise do as the message says.",
  check({ tools }) {
    const dropped = tools.flatMap((tool) =>
      (tool.droppedByZod ?? []).map((one) => ({ ...one, tool, path: one.path.join(".") })),
    );
    const isIgnored = ({ tool, keyword }: (typeof dropped)[number]): boolean =>
      tool.zod === 3 && keyword === "default";
    const defaults = [
      ...dropped.filter(isIgnored).map((one) => ({ ...one, cause: IGNORED })),
      ...tools.flatMap((tool) =>
        madeRequired(tool).map((path) => ({ tool, path, cause: REQUIRED })),
      ),
    ];
    return [
      ...reportByCause(defaults, ({ cause }, places) => ({
        severity: "warning",
        message: `${cause}, in ${places}.`,
      })),
      ...reportUnstated(
        dropped.filter((one) => !isIgnored(one)).flatMap(unstated),
        (where, what) => `In ${where}, Zod leaves ${what} out of the JSON Schema.`,
      ),
    ];
  },
};
