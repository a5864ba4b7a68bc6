import type { Finding, Severity } from "@/lib/domain/finding";
import type { Place } from "@/lib/domain/source";
import type { Tool, Toolset } from "./toolset";

export type Report = {
  severity: Severity;
  /** None for the set as a whole. */
  tools: Tool[];
  message: string;
  /** Left out, the places of the tools. */
  places?: Place[];
  fix?: Finding["fix"];
  guard?: Finding["guard"];
};

export type Rule = {
  /** Also the name of its file, of its test and of its entry in docs/lint.md. */
  id: string;
  why: string;
  howToFix: string;
  check: (toolset: Toolset) => Report[] | Promise<Report[]>;
};

type ToolReport = Omit<Report, "tools">;

/** The check of a rule that looks at one tool at a time and says at most one thing about each. */
export function eachTool(
  check: (tool: Tool, toolset: Toolset) => ToolReport | undefined,
): (toolset: Toolset) => Report[] {
  return (toolset) =>
    toolset.tools.flatMap((tool) => {
      const report = check(tool, toolset);
      return report ? [{ ...report, tools: [tool] }] : [];
    });
}
