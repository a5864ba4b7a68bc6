import type { Outcome } from "@/lib/domain/event";
import type { Insights, ReportedSum, ToolInsight, Totals } from "@/lib/domain/insights";
import type { Reaction } from "@/lib/domain/reactions";
import {
  addTally,
  type Counts,
  type CountsBySubject,
  count,
  countsOf,
  DAY_MS,
  detailsOf,
  floorTo,
  HOUR_MS,
  INVENTED,
  middleOf,
  RUNS,
  type TallyRow,
} from "@/lib/domain/tally";
import { parseJsonOrThrow, stringifyJson } from "@/lib/utils/json";

type ToolCounts = { tool: string; name: string; invented: boolean; counts: Counts };

const MIN_POINTS = 12;
const MAX_POINTS = 72;
const MAX_TOOLS = 500;
const MAX_FIELDS = 10;
/** What a model's or a time's totals need of each tool. */
const SUMMED = ["calls", "failed", "mocked", "injected"];

/** The time buckets of a chart, from the first hour with a run to the last. */
type Axis = { from: number; to: number; spanMs: number };

export function axisOf({ first, last }: { first: number; last: number }): Axis {
  const unit = last - first < MAX_POINTS * HOUR_MS ? HOUR_MS : DAY_MS;
  const to = floorTo(last, unit) + unit;
  const spanMs = unit * Math.ceil((to - floorTo(first, unit)) / unit / MAX_POINTS);
  const points = Math.max(Math.ceil((to - first) / spanMs), MIN_POINTS);
  return { from: to - points * spanMs, to, spanMs };
}

function totalsOf(counts: Counts): Totals {
  const get = (measure: string): number => counts.get(measure) ?? 0;
  const reported = (measure: string, scale = 1): ReportedSum => ({
    total: get(measure) / scale,
    replies: get(`reported:${measure}`),
  });
  return {
    runs: get("runs"),
    completed: get("completed"),
    calls: get("calls"),
    failed: get("failed"),
    mocked: get("mocked"),
    injected: get("injected"),
    replies: get("replies"),
    inputTokens: reported("input"),
    outputTokens: reported("output"),
    costUsd: reported("nanoUsd", 1e9),
  };
}

function latencyOf(counts: Counts): ToolInsight["latency"] {
  const bins = detailsOf(counts, "ms").sort((a, b) => Number(a[0]) - Number(b[0]));
  const timed = bins.reduce((sum, [, calls]) => sum + calls, 0);
  function percentile(percent: number): number {
    let left = Math.ceil((timed * percent) / 100);
    const [bin] = bins.find(([, calls]) => {
      left -= calls;
      return left <= 0;
    }) ?? [0];
    return middleOf(Number(bin));
  }
  return timed > 0 ? { p50: percentile(50), p95: percentile(95), p99: percentile(99) } : undefined;
}

function toolInsight({ tool, name, invented, counts }: ToolCounts): ToolInsight {
  const { calls, failed, mocked } = totalsOf(counts);
  const [retries = 0, struck = 0] = [counts.get("retries"), counts.get("struck")];
  return {
    tool,
    name,
    invented,
    calls,
    failed,
    mocked,
    retries,
    struck,
    latency: latencyOf(counts),
  };
}

function fieldsOf({ tool, name, counts }: ToolCounts): Insights["fields"] {
  const named = [...detailsOf(counts, "refused"), ...detailsOf(counts, "repaired")];
  return [...new Set(named.map(([field]) => field))].map((field) => ({
    tool,
    name,
    field,
    refused: counts.get(`refused:${field}`) ?? 0,
    repaired: counts.get(`repaired:${field}`) ?? 0,
  }));
}

/** Adds up the tallies of a scope. They must lie within the axis. `counted` is the period that they cover. */
export async function insightsOf(
  rows: AsyncIterable<TallyRow>,
  axis: Axis,
  counted: Pick<Axis, "from" | "to">,
): Promise<Insights> {
  const { from, to, spanMs } = axis;
  const all: CountsBySubject = new Map();
  const bySetup: CountsBySubject = new Map();
  const byTime = new Map<number, Counts>();
  for await (const { at, model, variant, tally } of rows) {
    addTally(all, tally);
    const setup = countsOf(bySetup, stringifyJson([model, variant]));
    const point = countsOf(byTime, from + floorTo(at - from, spanMs));
    for (const [subject, counts] of tally) {
      for (const measure of subject === RUNS ? counts.keys() : SUMMED) {
        count(setup, measure, counts.get(measure) ?? 0);
        count(point, measure, counts.get(measure) ?? 0);
      }
    }
  }

  const sum: Counts = new Map();
  const tools: ToolCounts[] = [];
  for (const [subject, counts] of all) {
    for (const [measure, amount] of counts) count(sum, measure, amount);
    const tool = subject.slice(subject.indexOf(":") + 1);
    const [name = tool] = detailsOf(counts, "name")[0] ?? [];
    if (subject !== RUNS)
      tools.push({ tool, name, invented: subject.startsWith(INVENTED), counts });
  }

  const points = Array.from({ length: (to - from) / spanMs }, (_, index) => {
    const at = from + index * spanMs;
    const { calls, failed } = totalsOf(countsOf(byTime, at));
    return { at, calls, failed };
  });
  return {
    totals: totalsOf(sum),
    overTime: { ...counted, spanMs, points },
    failures: detailsOf<Outcome>(sum, "outcome").map(([outcome, calls]) => ({
      outcome,
      calls,
      injected: sum.get(`injected:${outcome}`) ?? 0,
    })),
    reactions: detailsOf<Reaction>(sum, "reaction").map(([reaction, calls]) => ({
      reaction,
      calls,
    })),
    tools: tools
      .map(toolInsight)
      .sort((a, b) => b.failed - a.failed || b.calls - a.calls || (a.tool < b.tool ? -1 : 1))
      .slice(0, MAX_TOOLS),
    fields: tools
      .flatMap(fieldsOf)
      .sort((a, b) => b.refused - a.refused || b.repaired - a.repaired)
      .slice(0, MAX_FIELDS),
    setups: [...bySetup]
      .map(([key, counts]) => {
        const [model = "", variant = ""]: string[] = parseJsonOrThrow(key);
        return { model, variant, ...totalsOf(counts) };
      })
      .sort((a, b) => b.calls - a.calls),
  };
}
