import { lintParametersOf } from "../parameter-text";
import { eachTool, type LintRule, type Symptom } from "../rule";

/** As a label, not as a topic: "Check if packages are deprecated" is none. */
const LABEL =
  /(?:^|[.!\n] *|[[(@])[^\w\s]{0,3} ?(?:deprecated|obsolete)(?= ?[:.,;!)\]*–—-]|$| (?:use|in favou?r|since|alias|tool)\b)|\b(?:this (?:tool|function|method|endpoint|parameter)|it) (?:is|has been) (?:now )?(?:deprecated|obsolete|superseded)/i;

export const toolDeprecated: LintRule = {
  id: "tool-deprecated",
  harm: "overused",
  why: "A model reads the list anew each time, so it needs no old name. It pays for the old tool at every step, and may still call it.",
  howToFix: "Stop listing it. Its handler can stay, for clients that call it by name.",
  check: eachTool((tool) => {
    const predicate: Symptom["predicate"] = [
      "is deprecated, and still offered",
      "are deprecated, and still offered",
    ];
    if (LABEL.test(tool.description.trim()) || tool.inputSchema.deprecated === true) {
      const edits = [{ kind: "disable" as const, toolId: tool.id }];
      return [{ severity: "warning", predicate, fix: { label: "Stop offering it", edits } }];
    }
    return lintParametersOf(tool)
      .filter(({ text, schema }) => schema.deprecated === true || LABEL.test(text))
      .map(({ subject }) => ({ severity: "note", subject, predicate }));
  }),
};
