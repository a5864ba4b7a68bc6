import type { Finding, FindingFix, Harm, Severity } from "@/lib/domain/finding";
import type { Place } from "@/lib/domain/source";
import type { LintTool, Toolset } from "./toolset";

export type RuleReport = Pick<
  Finding,
  "severity" | "message" | "subjects" | "fix" | "otherFixes" | "guard"
> & {
  /** Empty if it is about the set as a whole. */
  tools: LintTool[];
  /** Defaults to the places of the tools. */
  places?: Place[];
};

/** A fault that many tools may share. Those that read the same become one finding. */
export type Symptom = {
  severity: Severity;
  /** What in the tool has the fault, such as a parameter's path. Left out, the tool itself. */
  subject?: string;
  /** The subject as the message gives it, if that is more than its name. */
  shown?: string;
  /** Set where one habit causes it in subjects of any name. */
  habit?: string;
  /** Ends the sentence: for one subject, and for several. */
  predicate: [one: string, many: string];
  fix?: FindingFix;
};

export type ToolSymptom = Symptom & { tool: LintTool };
type Found = RuleReport | ToolSymptom;

export type LintRule = {
  /** Also the name of its file, of its test and of its entry in docs/lint.md. */
  id: string;
  harm?: Harm;
  why: string;
  howToFix: string;
  check: (toolset: Toolset) => Found[] | Promise<Found[]>;
};

export type ToolReport = Omit<RuleReport, "tools">;

/** The check of a rule that looks at one tool at a time. */
export function eachTool(
  check: (tool: LintTool, toolset: Toolset) => ToolReport | Symptom[] | undefined,
): (toolset: Toolset) => Found[] {
  return (toolset) =>
    toolset.tools.flatMap((tool): Found[] => {
      const found = check(tool, toolset) ?? [];
      return Array.isArray(found)
        ? found.map((symptom) => ({ ...symptom, tool }))
        : [{ ...found, tools: [tool] }];
    });
}
