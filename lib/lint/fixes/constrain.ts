import type { FindingFix } from "@/lib/domain/finding";
import type { ToolSpec } from "@/lib/domain/tool";
import type { ConstrainEdit } from "@/lib/schema/constrain-parameter";
import { constraintProblem } from "@/lib/schema/constraints";

export type Constraint = Omit<ConstrainEdit, "kind" | "toolId" | "path">;

/** None if the constraint does not fit, such as choices that leave out the default. */
export function constrainFix(
  label: string,
  tool: ToolSpec,
  path: string[],
  constraint: Constraint,
): FindingFix | undefined {
  const edit: ConstrainEdit = { kind: "constrain-parameter", toolId: tool.id, path, ...constraint };
  return constraintProblem(tool, edit) ? undefined : { label, edits: [edit] };
}
