import { canonicalJson } from "@/lib/utils/json";
import { formatKind } from "../format";
import type { Summary } from "../summary";

type CallComparison = {
  /** The first thing that differs. */
  differs: "calls" | "arguments" | "answer" | "nothing";
  before: string[];
  now: string[];
};

/** How two runs of one question differ, by the calls that the model itself made. */
export function compareCalls(before: Summary, now: Summary): CallComparison {
  const labels = { before: labelsOf(before), now: labelsOf(now) };
  if (canonicalJson(labels.before) !== canonicalJson(labels.now)) {
    return { differs: "calls", ...labels };
  }
  if (argumentsOf(before) !== argumentsOf(now)) return { differs: "arguments", ...labels };
  return { differs: before.answer === now.answer ? "nothing" : "answer", ...labels };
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
