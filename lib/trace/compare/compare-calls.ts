import type { RunEvent } from "@/lib/domain/event";
import { canonicalJson } from "@/lib/utils/json";
import { formatKind } from "../format";
import { type Summary, summarize } from "../summary";
import { divergenceOf } from "./divergence";
import { differentEndings } from "./endings";

type CallComparison = {
  /** The first thing that differs. */
  differs: "calls" | "arguments" | "ending" | "results" | "steps" | "answer" | "nothing";
  before: string[];
  now: string[];
};

/** How two runs of one question differ, by the calls that the model itself made and what came of them. */
export function compareCalls(beforeEvents: RunEvent[], nowEvents: RunEvent[]): CallComparison {
  const [before, now] = [summarize(beforeEvents), summarize(nowEvents)];
  const labels = { before: labelsOf(before), now: labelsOf(now) };

  function firstDifference(): CallComparison["differs"] {
    if (canonicalJson(labels.before) !== canonicalJson(labels.now)) return "calls";
    if (argumentsOf(before) !== argumentsOf(now)) return "arguments";
    if (differentEndings(beforeEvents, nowEvents)) return "ending";
    const over = divergenceOf(beforeEvents, nowEvents)?.over;
    if (over === undefined) return "nothing";
    return over === "results" || over === "answer" ? over : "steps";
  }
  return { differs: firstDifference(), ...labels };
}

function labelsOf({ calls }: Summary): string[] {
  const counts = new Map<string, number>();
  for (const { name, outcome = "ok", parentId } of calls) {
    const label = outcome === "ok" ? name : `${name} (${formatKind(outcome)})`;
    if (parentId === undefined) counts.set(label, (counts.get(label) ?? 0) + 1);
  }
  return [...counts].map(([label, count]) => (count > 1 ? `${label} ×${count}` : label));
}

function argumentsOf({ calls }: Summary): string {
  return canonicalJson(calls.flatMap((call) => (call.parentId ? [] : [call.arguments])));
}
