import type { Severity } from "@/lib/domain/finding";
import type { JsonObject } from "@/lib/domain/json";
import type { SchemaChange } from "@/lib/schema/targets/conversion-state";
import { schemaTargetOf } from "@/lib/schema/targets/convert";
import type { Target } from "@/lib/schema/targets/target";
import type { ToolSymptom } from "./rule";
import type { LintTool, Toolset } from "./toolset";

export type ToolChange = SchemaChange & {
  tool: LintTool;
  /** Whose rules the change follows, which is a strict target for a tool that is itself strict. */
  target: Target;
};

/** What Whetstone changes for the chosen provider. The user's own code may change none of it. */
export function changesIn({ tools, provider }: Toolset): ToolChange[] {
  if (!provider) return [];
  const changes = new Map(provider.tools.map((one) => [one.toolId, one.changes]));
  return tools.flatMap((tool) => {
    const target = schemaTargetOf(tool, provider.target);
    return (changes.get(tool.id) ?? []).map((change) => ({ ...change, tool, target }));
  });
}

/** The schema that the user's own agent sends. */
export const ownSchemaOf = (tool: LintTool): JsonObject => tool.writtenSchema ?? tool.inputSchema;

/** A parameter, or with an empty path the tool, has `what`. Those with the same `what` are one finding. */
export function having(
  tool: LintTool,
  path: string,
  severity: Severity,
  what: string,
): ToolSymptom {
  const predicate: ToolSymptom["predicate"] = path
    ? [`has ${what}`, `have ${what}`]
    : [`is written with ${what}`, `are written with ${what}`];
  return { tool, severity, subject: path || undefined, habit: what, predicate };
}
