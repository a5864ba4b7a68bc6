import { z } from "zod";
import { Outcome } from "@/lib/domain/event";
import {
  type CallPage,
  type Choices,
  type Insights,
  type LoggedCall,
  REACTIONS,
  type Reaction,
} from "@/lib/domain/insights";
import { DAY_MS, floorTo, HOUR_MS } from "@/lib/domain/tally";
import { readCallLog } from "@/lib/store/calls/call-log";
import { setAsideDiscardedRuns } from "@/lib/store/calls/discard-runs";
import { readTallies } from "@/lib/store/calls/tallies";
import type { Database } from "@/lib/store/database/tables";
import { axisOf, insightsOf } from "@/lib/trace/insights/insights";
import { maskKeys, maskValue } from "@/lib/trace/share/mask";
import { asText, isObject } from "@/lib/utils/json";
import { checkInput } from "../check-input";
import type { Keyring } from "../keys/keys";

/** A file that is made as it is read. */
export type StreamedFile = { name: string; type: string; pieces: AsyncIterable<string> };

/** Each `query` is a filter as an address holds it. */
export type CallInsights = {
  /** Without `insights`, no run has ended in this scope. */
  read: (projectId: string, query: unknown) => Promise<{ insights?: Insights }>;
  choices: (projectId: string) => Promise<Choices>;
  /** Answers soon even if few calls fit, with a cursor to look further. Long values are cut. */
  log: (projectId: string, query: unknown) => Promise<CallPage>;
  exportLog: (projectId: string, query: unknown) => Promise<StreamedFile>;
};

const CALLS_A_PAGE = 100;
const PAGE_MS = 250;
const OPENING = 300;

const Hour = z.coerce
  .number()
  .int()
  .transform((at) => floorTo(at, HOUR_MS));
const Query = z
  .object({
    hours: z.coerce.number().int().positive(),
    from: Hour,
    to: Hour,
    origin: z.enum(["workbench", "experiment", "imported", "discarded", "all"]),
    model: z.string(),
    variant: z.string(),
    tool: z.string(),
    exists: z.enum(["yes", "no"]),
    ended: z.literal("yes"),
    injected: z.literal("no"),
    outcome: z.enum([...Outcome.options, "failed"]),
    only: z.enum(["retried", "repaired"]),
    field: z.string(),
    reaction: z.enum(Object.keys(REACTIONS) as Reaction[]),
    search: z.string(),
    format: z.enum(["jsonl", "csv"]),
    cursor: z
      .string()
      .transform((text) => text.split("_"))
      .pipe(
        z.tuple([
          z.coerce.number<string>(),
          z.string().regex(/^\w+$/),
          z.coerce.number<string>().int(),
        ]),
      ),
  })
  .partial();

function checked(query: unknown): z.output<typeof Query> {
  const { hours, ...filter } = checkInput(Query, query, "The filter");
  return hours ? { ...filter, from: floorTo(Date.now(), HOUR_MS) - hours * HOUR_MS } : filter;
}

function shortened(call: LoggedCall): LoggedCall {
  const opening = (value: LoggedCall["result"]): LoggedCall["result"] => {
    const text = asText(value);
    return text.length > OPENING ? text.slice(0, OPENING) : value;
  };
  const { result } = call;
  const message = call.outcome !== "ok" && isObject(result) ? result.message : undefined;
  return { ...call, arguments: opening(call.arguments), result: opening(message ?? result) };
}

export function createInsights(db: Database, keyring: Keyring): CallInsights {
  /** Checks a filter. If it takes in experiments, their runs are first matched with their trials. */
  async function prepared(projectId: string, query: unknown): Promise<z.output<typeof Query>> {
    const filter = checked(query);
    const hasTrials = ["experiment", "discarded", "all"].includes(filter.origin ?? "");
    if (hasTrials && !filter.cursor) await setAsideDiscardedRuns(db, projectId);
    return filter;
  }

  return {
    async read(projectId, query) {
      const scope = await prepared(projectId, query);
      const tallies = await readTallies(db, projectId);
      const extent = await tallies.extent(scope);
      if (!extent) return {};
      const axis = axisOf(extent);
      const from = Math.max(scope.from ?? axis.from, axis.from);
      const to = Math.min(scope.to ?? axis.to, axis.to);
      const rows = tallies.rows({ ...scope, from, to }, Math.min(axis.spanMs, DAY_MS));
      return { insights: await insightsOf(rows, axis, { from, to }) };
    },

    choices: async (projectId) => (await readTallies(db, projectId)).choices(),

    async log(projectId, query) {
      const { cursor, ...filter } = await prepared(projectId, query);
      const until = performance.now() + PAGE_MS;
      const calls: LoggedCall[] = [];
      for await (const { next, ...slice } of readCallLog(db, projectId, filter, cursor)) {
        calls.push(...slice.calls.map(shortened));
        if (next && (calls.length >= CALLS_A_PAGE || performance.now() > until)) {
          return { calls, next: { cursor: next.join("_"), at: next[0] } };
        }
      }
      return { calls };
    },

    async exportLog(projectId, query) {
      const { format = "jsonl", ...filter } = await prepared(projectId, query);
      const { type, head, line } = (await import("@/lib/trace/insights/log-formats")).LOG_FORMATS[
        format
      ];
      const mask = maskKeys(await keyring.secrets());
      const masked = (call: LoggedCall): LoggedCall => {
        const { tool, name, fields, result } = call;
        return {
          ...call,
          ...maskValue({ tool, name, fields, result, arguments: call.arguments }, mask),
        };
      };
      async function* pieces(): AsyncGenerator<string> {
        yield head;
        for await (const { calls } of readCallLog(db, projectId, filter)) {
          yield calls.map((call) => line(masked(call))).join("");
        }
      }
      return { name: `calls.${format}`, type, pieces: pieces() };
    },
  };
}
