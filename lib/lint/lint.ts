import type { Finding } from "@/lib/domain/finding";
import type { Project } from "@/lib/domain/project";
import type { Problem, Source } from "@/lib/domain/source";
import type { ToolSpec } from "@/lib/domain/tool";
import type { Target } from "@/lib/schema/targets/target";
import * as allRules from "./all-rules";
import { pairFixes, takenNames } from "./fixes/pair-fixes";
import { rankFindings } from "./rank-findings";
import type { LintRule } from "./rule";
import { reportCauses } from "./shared-causes";
import { toolsetOf } from "./toolset";

export type LintInput = {
  /** As the model gets them, after any edits. */
  tools: ToolSpec[];
  sources: Source[];
  /** Of loading the sources. A tool that did not load still exists, and may be mentioned. */
  problems?: Problem[];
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

/** The findings that are likely to do most harm come first. */
export async function lint(input: LintInput): Promise<Finding[]> {
  const toolset = await toolsetOf(input);
  const taken = takenNames(input.tools);
  const findings: Finding[] = [];
  for (const { id: rule, harm, why, howToFix, check } of RULES) {
    const offFor = new Set(input.off.filter((one) => one.rule === rule).map((one) => one.toolId));
    if (offFor.has(undefined)) continue;
    const found = await check(toolset);
    const symptoms = found
      .filter((one) => "tool" in one)
      .filter(({ tool }) => !offFor.has(tool.id));
    const reports = [...found.filter((one) => "tools" in one), ...reportCauses(symptoms)];
    for (const { tools, places = tools.map(({ place }) => place), ...report } of reports) {
      const ids = tools.map(({ id }) => id);
      if (ids.some((id) => offFor.has(id))) continue;
      findings.push({ rule, harm, ...report, tools: ids, places, why, howToFix });
    }
  }
  const byId = new Map(input.tools.map((tool) => [tool.id, tool]));
  return oneForEachPair(rankFindings(findings, input.tools)).map((finding) => {
    const [a, b] = finding.tools.map((id) => byId.get(id));
    if (!isPair(finding) || !a || !b) return finding;
    const [fix, ...otherFixes] = pairFixes(a, b, taken);
    return { ...finding, fix, otherFixes };
  });
}

function isPair({ harm, tools }: Finding): boolean {
  return harm === "mix-up" && tools.length === 2;
}

/** Two tools that look alike in several ways have one problem, which the first finding reports. */
function oneForEachPair(findings: Finding[]): Finding[] {
  const seen = new Set<string>();
  return findings.filter(
    (finding) => !isPair(finding) || seen.size < seen.add(finding.tools.toSorted().join("\n")).size,
  );
}
