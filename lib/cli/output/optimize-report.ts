import type { Case } from "@/lib/domain/case";
import type { Verdict } from "@/lib/domain/experiment-results";
import type { OptimizationView, Score } from "@/lib/domain/optimization";
import { plural } from "@/lib/utils/phrases";
import { VERDICT_COLOURS } from "./eval-report";
import { joinBlocks, oneLine, paint, plain } from "./terminal";

const MOST_REGRESSIONS = 10;

type OptimizeOutcome = Pick<
  OptimizationView,
  | "edits"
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
  const { edits, status, comparison, reuse, parts, rounds, chosen, notes, modelCalls } = view;
  const regressed = new Set(comparison?.regressed);
  const untested = edits.length > 0 ? " These descriptions have no verdict." : "";
  return {
    verdict: comparison?.verdict ?? "inconclusive",
    edits,
    patch,
    words: comparison
      ? [comparison.words, reuse].filter(Boolean).join(" ")
      : view.message + untested,
    regressions: cases.filter(({ id }) => regressed.has(id)).map(({ prompt }) => prompt),
    ...{ status, comparison, reuse, parts, rounds, chosen, notes, modelCalls },
    costUsd: view.costUsd || undefined,
  };
}

function roundLines({ rounds, chosen }: OptimizeOutcome): string[] {
  const score = ({ passed, cases }: Score): string => `${passed}/${cases}`.padEnd(11);
  const rows = rounds.map(({ learning, choosing, rewritten }, at) => {
    const what =
      at > 0 ? `${plural(rewritten.length, "description")}${at === chosen ? ", chosen" : ""}` : "";
    return `${(at > 0 ? `Round ${at}` : "Start").padEnd(10)}${score(learning)}${score(choosing)}${what}`.trimEnd();
  });
  return rows.length > 0 ? [paint("dim", `${"".padEnd(10)}Learning   Choosing`), ...rows] : [];
}

function changeLines({ patch, edits }: OptimizeOutcome): string[] {
  const lines = patch
    ? patch.trimEnd().split(/\r?\n/)
    : edits.flatMap(({ toolId, was, text }) => [toolId, `-${oneLine(was)}`, `+${oneLine(text)}`]);
  return lines.map((line) => {
    const colour = (line.startsWith("+") && "green") || (line.startsWith("-") && "red") || "dim";
    return paint(colour, plain(line));
  });
}

/** The outcome for people, with what matters most at the end. */
export function optimizeReport(
  view: OptimizationView,
  outcome: OptimizeOutcome,
  patchFile?: string,
): string {
  const { verdict, words, patch, regressions, notes, parts, comparison } = outcome;
  const apply = patchFile
    ? `Apply it with: git apply ${patchFile}`
    : "--patch FILE saves this diff for git apply.";
  return joinBlocks([
    changeLines(outcome),
    [...roundLines(outcome), ...notes.map((note) => paint("dim", oneLine(note)))],
    regressions
      .slice(0, MOST_REGRESSIONS)
      .map((prompt) => `${paint("red", "✗ regressed")} ${oneLine(prompt, 100)}`),
    [
      ...(comparison ? [paint("bold", `On ${plural(parts.heldOut, "held-out case")}:`)] : []),
      paint(VERDICT_COLOURS[verdict], plain(words)),
      ...(patch ? [plain(apply)] : []),
      paint(
        "dim",
        `It is in the web app, at /p/${view.projectId}/experiments/optimizer/${view.id}`,
      ),
    ],
  ]);
}
