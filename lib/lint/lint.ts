import type { Finding, Severity } from "@/lib/domain/finding";
import type { Project } from "@/lib/domain/project";
import type { Source } from "@/lib/domain/source";
import type { ToolSpec } from "@/lib/domain/tool";
import type { Target } from "@/lib/schema/targets/target";
import { RULES } from "./all-rules";
import type { LintRule, RuleReport } from "./rule";
import { toolsetOf } from "./toolset";

export type LintInput = {
  /** As the model gets them, after any edits. */
  tools: ToolSpec[];
  sources: Source[];
  /** Without a target, only problems that affect most providers are reported. */
  target?: Target;
  off: Project["lintOff"];
};

const RANK: Record<Severity, number> = { error: 0, warning: 1, note: 2 };

/** Errors come first, then warnings, then notes. */
export async function lint({ tools, sources, target, off }: LintInput): Promise<Finding[]> {
  const toolset = await toolsetOf(tools, sources, target);
  const findings: Finding[] = [];
  for (const rule of RULES) {
    const offFor = new Set(off.filter((one) => one.rule === rule.id).map((one) => one.toolId));
    if (offFor.has(undefined)) continue;
    for (const report of await rule.check(toolset)) {
      if (!report.tools.some(({ id }) => offFor.has(id))) findings.push(findingOf(rule, report));
    }
  }
  return findings.sort((a, b) => RANK[a.severity] - RANK[b.severity]);
}

function findingOf(
  { id, why, howToFix }: LintRule,
  { tools, places, ...report }: RuleReport,
): Finding {
  return {
    rule: id,
    ...report,
    tools: tools.map((tool) => tool.id),
    places: places ?? tools.map((tool) => tool.place),
    why,
    howToFix,
  };
}
