import { code } from "@/lib/utils/phrases";
import { eachTool, type LintRule } from "../rule";

const OTHERS = "(all|any|every) other (tool|function)s?";
const DEMANDS_PRIORITY = new RegExp(
  [
    "\\b(the )?(best|ultimate|greatest|most (powerful|effective|accurate|reliable|advanced|useful))( [\\w-]+){0,2} (tool|function)\\b",
    "(?<=^|[.!:] |\\n)(you (should|must) )?always (use|call|prefer|choose|pick) this( tool| function)?( first)?(?=[.!]|$| for (every|any)thing)",
    "\\b(used?|call(ed)?)( this| it)?( tool)? (whenever possible|for (every|any)thing(?=[.!]|$))",
    `\\b(over|better than|superior to|ignore) ${OTHERS}`,
    "\\bonly (tool|function) you('ll| will)?( ever)? need",
  ].join("|"),
  "i",
);
const ADVERTISES =
  /\b(world[- ]class|best[- ]in[- ]class|state[- ]of[- ]the[- ]art|cutting[- ]edge|industry[- ]leading|revolutionary|amazing|unmatched|unparalleled|(blazing(ly)?|lightning)[- ]fast|(extremely|incredibly|a) powerful|trusted by)\b/i;

export const descriptionBoast: LintRule = {
  id: "description-boast",
  harm: "overused",
  why: "Models believe such claims, so a tool that praises itself gets calls that suit another tool better.",
  howToFix: "Remove the praise, and say which questions the tool is for.",
  check: eachTool(({ name, description }) => {
    const claim = description.match(DEMANDS_PRIORITY)?.[0];
    const boast = claim ?? description.match(ADVERTISES)?.[0];
    if (!boast) return undefined;
    return {
      severity: claim ? "warning" : "note",
      message: `The description of ${code(name)} boasts: "${boast}".`,
    };
  }),
};
