import type { Finding, Severity } from "@/lib/domain/finding";
import type { Project } from "@/lib/domain/project";
import type { Source } from "@/lib/domain/source";
import type { ToolSpec } from "@/lib/domain/tool";
import type { Target } from "@/lib/schema/targets/target";
import * as allRules from "./all-rules";
import type { LintRule } from "./rule";
import { toolsetOf } from "./toolset";

export type LintInput = {
  /** As the model gets them, after any edits. */
  tools: ToolSpec[];
  sources: Source[];
  /** Without a target, only problems that affect most providers are reported. */
  target?: Target;
  off: Project["lintOff"];
};

/** Rules on names, descriptions, parameters and schemas come first, in that order. */
export const RULES: LintRule[] = Object.values(allRules).sort(
  (a, b) => topicOf(a) - topicOf(b) || a.id.localeCompare(b.id, "en"),
);

function topicOf({ id }: LintRule): number {
  const prefixes = ["name-", "description-", "parameter-", "schema-", ""];
  return prefixes.findIndex((prefix) => id.startsWith(prefix));
}

const RANK: Record<Severity, number> = { error: 0, warning: 1, note: 2 };

/** Errors come first, then warnings, then notes. */
export async function lint({ tools, sources, target, off }: LintInput): Promise<Finding[]> {
  const toolset = await toolsetOf(tools, sources, target);
  const findings: Finding[] = [];
  for (const { id: rule, why, howToFix, check } of RULES) {
    const offFor = new Set(off.filter((one) => one.rule === rule).map((one) => one.toolId));
    if (offFor.has(undefined)) continue;
    for (const { tools: about, places, ...report } of await check(toolset)) {
      const ids = about.map(({ id }) => id);
      if (ids.some((id) => offFor.has(id))) continue;
      const where = places ?? about.map(({ place }) => place);
      findings.push({ rule, ...report, tools: ids, places: where, why, howToFix });
    }
  }
  return findings.sort((a, b) => RANK[a.severity] - RANK[b.severity]);
}
