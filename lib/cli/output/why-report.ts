import type { Cause, Explanation, Odds, WhySpending } from "@/lib/domain/why";
import {
  callText,
  effectText,
  MEASURE_TEXTS,
  nothingFoundText,
  oddsLabel,
  placeText,
  spendingText,
  UNSTEADY_TEXT,
  withoutText,
} from "@/lib/experiments/why/why-words";
import { describeEdit } from "@/lib/schema/edit-text";
import { formatPercent } from "@/lib/trace/format";
import { joinBlocks, oneLine, paint } from "./terminal";

const BAR_WIDTH = 20;
const MOST_ODDS = 4;
const MOST_CAUSES = 6;

function oddsLine(odds: Odds): string {
  const bar = "█".repeat(Math.round(odds.share * BAR_WIDTH)).padEnd(BAR_WIDTH, "░");
  return `  ${bar} ${formatPercent(odds.share).padStart(4)}  ${oneLine(oddsLabel(odds))}`;
}

/** The deciding words are in square brackets, which show without colour too. */
function quote({ text, words }: Cause): string {
  if (!words) return text;
  const end = words.start + words.text.length;
  return `${text.slice(0, words.start)}[${words.text}]${text.slice(end)}`;
}

function causeLines(title: string, causes: Cause[], { measure, called }: Explanation): string[] {
  const lines = causes.slice(0, MOST_CAUSES).flatMap((cause) => {
    const what = placeText(cause) + (cause.kind === "sentence" ? `: “${quote(cause)}”` : "");
    const without = withoutText(cause, called);
    return [
      `  ${effectText(cause.effect, measure).padStart(10)}  ${oneLine(what, 300)}`,
      ...(without ? [paint("dim", `${" ".repeat(14)}${oneLine(without)}`)] : []),
    ];
  });
  return lines.length > 0 ? [paint("bold", title), ...lines] : [];
}

function flipLines({ flip }: Explanation): string[] {
  if (!flip) return [];
  return [
    paint("bold", oneLine(`The smallest change found makes it call ${callText(flip.called)}`)),
    ...flip.edits.flatMap((edit) => [
      `  ${oneLine(describeEdit(edit))}`,
      ...("was" in edit
        ? [
            paint("red", `  - ${oneLine(edit.was)}`),
            paint("green", `  + ${oneLine(edit.text) || "(nothing)"}`),
          ]
        : []),
    ]),
  ];
}

export function whyReport(explanation: Explanation & WhySpending): string {
  const { called, measure, odds, causes, against, stopped, isUnsteady } = explanation;
  const notes = [isUnsteady && UNSTEADY_TEXT, stopped?.reason].filter((note) => !!note);
  return joinBlocks([
    [
      paint("bold", oneLine(`The model calls ${callText(called)}.`)),
      ...(measure === "choice" ? [] : odds.slice(0, MOST_ODDS).map(oddsLine)),
      paint("dim", `  ${MEASURE_TEXTS[measure]}`),
    ],
    causes.length > 0
      ? causeLines("Because of", causes, explanation)
      : [nothingFoundText(explanation)],
    causeLines("Despite", against, explanation),
    flipLines(explanation),
    [
      ...notes.map((note) => paint("yellow", oneLine(`${note}`))),
      ...[spendingText(explanation)].filter(Boolean).map((text) => paint("dim", text)),
    ],
  ]);
}
