import type { CauseInRun, Fix } from "@/lib/domain/insights";
import type { Diagnosis } from "@/lib/trace/diagnoses/diagnosis";
import { plural } from "@/lib/utils/phrases";
import { oneLine, paint } from "./terminal";

const FIXES_SHOWN = 5;

/** A diagnosis, as commands give it. */
export type PrintedFinding = Pick<
  Diagnosis,
  "kind" | "message" | "title" | "advice" | "heuristic" | "step"
>;

export function findingOf(diagnosis: Diagnosis): PrintedFinding {
  const { kind, message, title, advice, heuristic = false, step } = diagnosis;
  return { kind, message, title, advice, heuristic, step };
}

function titleOf({ title, heuristic }: Pick<Fix, "title" | "heuristic">): string {
  return paint("yellow", oneLine(title)) + (heuristic ? " (heuristic)" : "");
}

export function describeFinding(place: string, finding: PrintedFinding): string[] {
  return [
    `${paint("cyan", place)}  ${titleOf(finding)}`,
    `  ${oneLine(finding.message)}`,
    paint("dim", `  ${finding.advice}`),
  ];
}

type PrintedFix = Pick<Fix, "title" | "advice" | "heuristic" | "runs">;

type CauseCounter = { add: (cause: CauseInRun) => void; fixes: () => PrintedFix[] };

/** Counts the runs of each cause, for runs that are not stored. The most common cause comes first. */
export function createCauseCounter(): CauseCounter {
  const fixes = new Map<string, PrintedFix>();
  return {
    add({ id, title, advice, heuristic }) {
      fixes.set(id, { title, advice, heuristic, runs: (fixes.get(id)?.runs ?? 0) + 1 });
    },
    fixes: () => [...fixes.values()].sort((a, b) => b.runs - a.runs),
  };
}

export function describeFixes(fixes: PrintedFix[]): string[] {
  const more = fixes.length - FIXES_SHOWN;
  return [
    paint("bold", "\nFix first"),
    ...fixes
      .slice(0, FIXES_SHOWN)
      .flatMap((fix) => [
        `${plural(fix.runs, "turn")}  ${titleOf(fix)}`,
        paint("dim", `  ${fix.advice}`),
      ]),
    ...(more > 0 ? [`And ${plural(more, "other cause")}, which --json lists.`] : []),
    "",
  ];
}
