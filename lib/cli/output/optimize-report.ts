import type { Case } from "@/lib/domain/case";
import type { Verdict } from "@/lib/domain/experiment-results";
import type { Change, OptimizationView } from "@/lib/domain/optimization";
import { findEdit } from "@/lib/schema/apply-variant";
import { plural } from "@/lib/utils/phrases";
import { VERDICT_COLOURS } from "./eval-report";
import { joinBlocks, oneLine, paint, plain } from "./terminal";

const MOST_REGRESSIONS = 10;

type OptimizeOutcome = Pick<
  OptimizationView,
  | "edits"
  | "changes"
  | "settings"
  | "attempts"
  | "status"
  | "comparison"
  | "reuse"
  | "parts"
  | "rounds"
  | "chosen"
  | "notes"
  | "modelCalls"
> & {
  verdict: Verdict;
  patch: string;
  /** The system prompt, if it was changed. */
  system?: string;
  /** The verdict for people with all its caveats, or why there is none. */
  words: string;
  /** The questions of the held-out cases that regressed. */
  regressions: string[];
  costUsd?: number;
};

export function optimizeOutcome(
  view: OptimizationView,
  patch: string,
  cases: Case[],
): OptimizeOutcome {
  const { edits, changes, settings, attempts, status, comparison, reuse } = view;
  const { parts, rounds, chosen, notes, modelCalls } = view;
  const regressed = new Set(comparison?.regressed);
  const untested = edits.length > 0 ? " These changes have no verdict." : "";
  const again = status === "completed" ? "" : " The same command goes on from here.";
  return {
    verdict: comparison?.verdict ?? "inconclusive",
    edits,
    patch,
    system: findEdit(edits, "system")?.text,
    words: comparison
      ? [comparison.words, reuse].filter(Boolean).join(" ")
      : view.message + untested + again,
    regressions: cases.filter(({ id }) => regressed.has(id)).map(({ prompt }) => prompt),
    ...{ status, comparison, reuse, changes, settings, attempts, parts, rounds, chosen, notes },
    modelCalls,
    costUsd: view.costUsd || undefined,
  };
}

function diffLines(patch: string): string[] {
  return (patch ? patch.trimEnd().split(/\r?\n/) : []).map((line) => {
    const colour = (line.startsWith("+") && "green") || (line.startsWith("-") && "red") || "dim";
    return paint(colour, plain(line));
  });
}

function changeLines(heading: string, changes: Change[] = []): string[] {
  const lines = changes.flatMap(({ title, cause, fixed, broke, closer, risk }) => [
    `${plain(`• ${title}`)} ${paint("dim", `(fixed ${fixed.length}, broke ${broke.length}${closer > 0 ? `, the right tool in ${closer} more` : ""})`)}`,
    paint("dim", plain(`  ${cause}`)),
    ...(risk ? [paint("yellow", plain(`  ${risk}`))] : []),
  ]);
  return lines.length > 0 ? [paint("bold", heading), ...lines] : [];
}

/** The outcome for people, with what matters most at the end. `byHand` is what no patch carries. */
export function optimizeReport(
  view: OptimizationView,
  outcome: OptimizeOutcome,
  byHand: string[],
  patchFile?: string,
): string {
  const { verdict, words, patch, regressions, notes, parts, comparison, changes, settings } =
    outcome;
  const apply = patchFile
    ? `Apply it with: git apply ${patchFile}`
    : "--patch FILE saves this diff for git apply.";
  const withSettings =
    settings?.comparison && `With the settings too: ${settings.comparison.words}`;
  return joinBlocks([
    diffLines(patch),
    ...byHand.map((text) => text.split("\n").map(plain)),
    notes.map((note) => paint("dim", oneLine(note))),
    changeLines(
      "Changes",
      changes?.filter(({ risk }) => !risk),
    ),
    changeLines(
      "Changes to which calls are valid (--text-only leaves these out)",
      changes?.filter(({ risk }) => risk),
    ),
    changeLines("Settings that need code, and are not in the patch", settings?.changes),
    regressions
      .slice(0, MOST_REGRESSIONS)
      .map((prompt) => `${paint("red", "✗ regressed")} ${oneLine(prompt, 100)}`),
    [
      ...(comparison ? [paint("bold", `On ${plural(parts.heldOut, "held-out case")}:`)] : []),
      paint(VERDICT_COLOURS[verdict], plain(words)),
      ...(withSettings ? [plain(withSettings)] : []),
      ...(patch ? [plain(apply)] : []),
      paint(
        "dim",
        `${plural(view.modelCalls, "model call")}. It is in the web app, at /p/${view.projectId}/experiments/optimizer/${view.id}`,
      ),
    ],
  ]);
}
