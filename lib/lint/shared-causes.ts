import { groupBy, uniqueBy } from "@/lib/utils/collections";
import { agree, code, listed, named } from "@/lib/utils/phrases";
import type { RuleReport, ToolSymptom } from "./rule";

const MOST_TOOLS_NAMED = 3;

const kindOf = ({ severity, predicate }: ToolSymptom): string => `${severity}\n${predicate[0]}`;
const labelOf = ({ subject, shown }: ToolSymptom): string =>
  shown ?? (subject === undefined ? "" : code(subject));

/** One report for each cause, however many tools have it. Causes in just the same tools share one. */
export function reportCauses(symptoms: ToolSymptom[]): RuleReport[] {
  const causes = groupBy(
    symptoms,
    (symptom) => `${kindOf(symptom)}\n${symptom.habit ?? labelOf(symptom)}`,
  );
  const together = groupBy(
    [...causes.values()],
    (cause) =>
      `${cause[0] && kindOf(cause[0])}\n${[...new Set(cause.map(({ tool }) => tool.id))].join("\n")}`,
  );
  return [...together.values()].flatMap((some) => reportOf(some.flat()));
}

function reportOf(symptoms: ToolSymptom[]): RuleReport[] {
  const [first] = symptoms;
  if (!first) return [];
  const tools = [...new Set(symptoms.map(({ tool }) => tool))];
  const labels = uniqueBy(symptoms, labelOf).map(labelOf);
  const where =
    tools.length > MOST_TOOLS_NAMED
      ? `${code(first.tool.name)} and ${(tools.length - 1).toLocaleString("en")} other tools`
      : named(tools);
  const fixes = symptoms.flatMap(({ fix }) => fix ?? []);
  const report = {
    severity: first.severity,
    tools,
    fix: fixes[0] && { label: fixes[0].label, edits: fixes.flatMap(({ edits }) => edits) },
  };
  if (first.subject === undefined) {
    return [{ ...report, message: `${where} ${agree(tools, ...first.predicate)}.` }];
  }
  const subjects = [...new Set(symptoms.flatMap(({ subject }) => subject ?? []))];
  const message = `In ${where}, ${listed(labels)} ${agree(labels, ...first.predicate)}.`;
  return [{ ...report, subjects, message }];
}
