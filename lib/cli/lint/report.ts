import type { Severity } from "@/lib/domain/finding";
import { describePlace } from "@/lib/domain/problems";
import { matters } from "@/lib/lint/check-findings";
import { LOAD_RULE } from "@/lib/lint/load-findings";
import type { ScoredPair } from "@/lib/similarity/confusable";
import { plural } from "@/lib/utils/phrases";
import { oneLine, paint } from "../output/terminal";
import type { Reported } from "./reported";

const COLOURS = { error: "red", warning: "yellow", note: "dim" } as const;
const VERDICTS = { confirmed: "Confirmed", cleared: "Cleared", untested: "Not tested" };
/** Notes are shown only while the list is shorter than this. */
const FEW = 5;

type Part = { findings: Reported[]; pairs: ScoredPair[]; toolCount: number; unloaded: number };

/** The worst come first, and each explanation is given once. */
export function lintReport(
  { findings, pairs, toolCount, unloaded }: Part,
  showsAll = false,
): string {
  const lines = pairs.map(({ a, b, score }) => `${score.toFixed(2)}  ${oneLine(a)}  ${oneLine(b)}`);
  if (lines.length > 0) lines.push("");
  const open = findings.filter(({ accepted }) => !accepted);
  const shown = showsAll
    ? findings
    : open.filter(
        (one, at) => at < FEW || matters(one) || one.severity !== "note" || one.rule === LOAD_RULE,
      );
  const explained = new Set<string>();
  for (const { severity, rule, places, message, why, howToFix, check, accepted } of shown) {
    const where = places[0] && describePlace(places[0]);
    lines.push(
      `${paint(COLOURS[severity], severity)} ${paint("bold", rule)}${accepted ? " (accepted)" : ""}`,
      `  ${where ? paint("cyan", `${oneLine(where)}  `) : ""}${oneLine(message)}`,
    );
    if (check)
      lines.push(`  ${paint("bold", `${VERDICTS[check.verdict]}.`)} ${oneLine(check.words)}`);
    if (!explained.has(why))
      lines.push(paint("dim", `  Why: ${why}`), paint("dim", `  Fix: ${howToFix}`));
    explained.add(why);
    lines.push("");
  }
  const severities: Severity[] = ["error", "warning", "note"];
  const counts = severities.map((severity) =>
    plural(open.filter((finding) => finding.severity === severity).length, severity),
  );
  const accepted = findings.length - open.length;
  const hidden = findings.length - shown.length;
  const summary = [
    `${plural(toolCount, "tool")}${unloaded > 0 ? ` (and ${unloaded} not checked)` : ""}: `,
    open.length > 0 ? counts.join(", ") : `no ${accepted > 0 ? "new " : ""}findings`,
    accepted > 0 ? `, ${accepted} accepted` : "",
    hidden > 0 ? paint("dim", `. --all shows ${hidden} more`) : "",
  ];
  return [...lines, summary.join("")].join("\n");
}
