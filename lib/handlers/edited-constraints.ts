// The user's Zod schema knows nothing of edited constraints, so for those parameters the edited JSON Schema decides.
import type { Json, JsonObject } from "@/lib/domain/json";
import type { Issue, ToolSpec } from "@/lib/domain/tool";
import type { ZodIssue } from "@/lib/sandbox/protocol";
import { withDefaults } from "@/lib/schema/constraints";
import { parametersOf } from "@/lib/schema/parameters";
import { validate } from "@/lib/schema/validate";
import { pathText } from "@/lib/schema/walk";
import { uniqueBy } from "@/lib/utils/collections";
import { isObject } from "@/lib/utils/json";
import { explainZodIssues } from "./zod-issues";

function isEdited({ constrained = [] }: ToolSpec, path: string): boolean {
  const names = path.replace(/\[\d+\]/g, "");
  return constrained.some((edited) => pathText(edited) === names);
}

/**
 * The arguments for the user's Zod schema. All defaults are filled in, not only the edited ones, because
 * the handler gets the arguments as they are if an edit allows what that schema refuses.
 */
export function withEditedDefaults<Input extends Json>(
  tool: ToolSpec,
  input: Input,
): Input | JsonObject {
  if (!tool.zod || !tool.constrained || !isObject(input)) return input;
  return withDefaults(input, parametersOf(tool.inputSchema));
}

/** What the schema would say once the edits are in its source. Its own refinements still hold. */
export function issuesAfterEdits(tool: ToolSpec, zodIssues: ZodIssue[], input: Json): Issue[] {
  const kept = zodIssues.filter(
    ({ code, path }) => code === "custom" || !isEdited(tool, pathText(path)),
  );
  const issues = explainZodIssues(kept, tool.inputSchema, input);
  if (!tool.constrained) return issues;
  const edited = validate(tool.inputSchema, input).filter(({ path }) => isEdited(tool, path));
  return uniqueBy([...issues, ...edited], ({ message }) => message);
}
