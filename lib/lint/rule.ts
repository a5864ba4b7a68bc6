import type { Finding, Severity } from "@/lib/domain/finding";
import type { Place } from "@/lib/domain/source";
import type { LintTool, Toolset } from "./toolset";

export type RuleReport = {
  severity: Severity;
  /** Empty if it is about the set as a whole. */
  tools: LintTool[];
  message: string;
  /** Defaults to the places of the tools. */
  places?: Place[];
  fix?: Finding["fix"];
  guard?: Finding["guard"];
};

export type LintRule = {
  /** Also the name of its file, of its test and of its entry in docs/lint.md. */
  id: string;
  why: string;
  howToFix: string;
  check: (toolset: Toolset) => RuleReport[] | Promise<RuleReport[]>;
};

export type ToolReport = Omit<RuleReport, "tools">;

/** The check of a rule that looks at one tool at a time and reports at most one finding for each. */
export function eachTool(
  check: (tool: LintTool, toolset: Toolset) => ToolReport | undefined,
): (toolset: Toolset) => RuleReport[] {
  return (toolset) =>
    toolset.tools.flatMap((tool) => {
      const report = check(tool, toolset);
      return report ? [{ ...report, tools: [tool] }] : [];
    });
}
