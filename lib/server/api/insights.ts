import { z } from "zod";
import {
  CallFilter,
  CallPage,
  FilterChoices,
  Fix,
  Insights,
  InsightsScope,
  type LoggedCall,
  RunWithCause,
} from "@/lib/domain/insights";
import { DAY_MS, floorTo, HOUR_MS } from "@/lib/domain/tally";
import { readCallLog } from "@/lib/store/calls/call-log";
import { readRunsWithCause } from "@/lib/store/calls/cause-index";
import { setAsideDiscardedRuns } from "@/lib/store/calls/discard-runs";
import { includesTrials, readTallies } from "@/lib/store/calls/tallies";
import type { Database } from "@/lib/store/database/tables";
import { axisOf, insightsOf } from "@/lib/trace/insights/insights";
import { maskKeys, maskValue } from "@/lib/trace/share/mask";
import { asText, isObject } from "@/lib/utils/json";
import { findFixes } from "../insights/find-fixes";
import { operation, stable } from "./operation";
import { download, Streamed } from "./streams";

const CALLS_PER_PAGE = 100;
const RUNS_PER_PAGE = 200;
/** A search answers after this time with what it has found, and with a cursor to continue. */
const SEARCH_MS = 250;
const SHOWN_CHARACTERS = 300;

/** `hours` is a period that ends now. It replaces `from`. */
const InProject = z.object({
  projectId: z.string(),
  hours: z.coerce.number<number | string>().int().positive().optional(),
});
const LogQuery = InProject.extend(CallFilter.shape);

const Cursor = z
  .string()
  .transform((text) => text.split("_"))
  .pipe(
    z.tuple([
      z.coerce.number<string>(),
      z.string().regex(/^\w+$/),
      z.coerce.number<string>().int(),
    ]),
  );

/** If the filter includes experiments, the runs that their trials no longer count are marked first. */
async function prepareFilter(
  db: Database,
  { projectId, hours, ...filter }: z.infer<typeof LogQuery>,
  isFirstPage = true,
): Promise<CallFilter> {
  if (includesTrials(filter) && isFirstPage) await setAsideDiscardedRuns(db, projectId);
  return hours ? { ...filter, from: floorTo(Date.now(), HOUR_MS) - hours * HOUR_MS } : filter;
}

function shortened(call: LoggedCall): LoggedCall {
  const startOf = (value: LoggedCall["result"]): LoggedCall["result"] => {
    const text = asText(value);
    return text.length > SHOWN_CHARACTERS ? text.slice(0, SHOWN_CHARACTERS) : value;
  };
  const { result } = call;
  const message = call.outcome !== "ok" && isObject(result) ? result.message : undefined;
  return { ...call, arguments: startOf(call.arguments), result: startOf(message ?? result) };
}

export const insights = {
  read: stable(
    "GET",
    "/api/projects/{projectId}/insights",
    "Add up a project's runs and calls. The reply is empty if no such run has ended",
  )
    .input(InProject.extend(InsightsScope.shape))
    .output(z.object({ insights: Insights.optional() }))
    .handler(async ({ context: { db }, input }) => {
      const scope = await prepareFilter(db, input);
      const tallies = await readTallies(db, input.projectId);
      const extent = await tallies.extent(scope);
      if (!extent) return {};
      const axis = axisOf(extent);
      const from = Math.max(scope.from ?? axis.from, axis.from);
      const to = Math.min(scope.to ?? axis.to, axis.to);
      const rows = tallies.rows({ ...scope, from, to }, Math.min(axis.spanMs, DAY_MS));
      return { insights: await insightsOf(rows, axis, { from, to }) };
    }),

  fixes: stable(
    "GET",
    "/api/projects/{projectId}/fixes",
    "Group a project's runs by their causes of failure. Ask again while `unexamined` is above 0",
  )
    .input(InProject.extend(InsightsScope.shape))
    .output(z.object({ fixes: z.array(Fix), unexamined: z.int() }))
    .handler(async ({ context, input }) =>
      findFixes(context, input.projectId, await prepareFilter(context.db, input)),
    ),

  runsWithCause: stable(
    "GET",
    "/api/projects/{projectId}/fixes/runs",
    "List the runs that a fix counts, the latest first. `cause` is the id of the fix",
  )
    .input(
      InProject.extend({
        ...InsightsScope.shape,
        cause: z.string().min(1),
        before: z.string().optional(),
      }),
    )
    .output(z.object({ runs: z.array(RunWithCause), more: z.boolean() }))
    .handler(async ({ context: { db }, input: { cause, before, ...query } }) => {
      const scope = await prepareFilter(db, query, false);
      const page = { cause, before, limit: RUNS_PER_PAGE + 1 };
      const runs = await readRunsWithCause(db, query.projectId, scope, page);
      return { runs: runs.slice(0, RUNS_PER_PAGE), more: runs.length > RUNS_PER_PAGE };
    }),

  choices: operation
    .route({ method: "GET", path: "/api/projects/{projectId}/insights/choices" })
    .input(InProject.pick({ projectId: true }))
    .output(FilterChoices)
    .handler(async ({ context, input }) =>
      (await readTallies(context.db, input.projectId)).choices(),
    ),

  log: stable(
    "GET",
    "/api/projects/{projectId}/calls",
    "Search the call log, the latest call first, with long values shortened",
  )
    .input(LogQuery.extend({ cursor: Cursor.optional() }))
    .output(CallPage)
    .handler(async ({ context: { db }, input: { cursor, ...query } }) => {
      const filter = await prepareFilter(db, query, !cursor);
      const until = performance.now() + SEARCH_MS;
      const calls: LoggedCall[] = [];
      for await (const { next, ...slice } of readCallLog(db, query.projectId, filter, cursor)) {
        calls.push(...slice.calls.map(shortened));
        if (next && (calls.length >= CALLS_PER_PAGE || performance.now() > until)) {
          return { calls, next: { cursor: next.join("_"), at: next[0] } };
        }
      }
      return { calls };
    }),

  exportLog: stable(
    "GET",
    "/api/projects/{projectId}/calls/file",
    "Download the call log, with keys masked",
  )
    .route({ outputStructure: "detailed" })
    .input(LogQuery.extend({ format: z.enum(["jsonl", "csv"]).default("jsonl") }))
    .output(Streamed)
    .handler(async ({ context: { db, keyring }, input: { format, ...query } }) => {
      const filter = await prepareFilter(db, query);
      const { LOG_FORMATS } = await import("@/lib/trace/insights/log-formats");
      const { type, head, line } = LOG_FORMATS[format];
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
        for await (const { calls } of readCallLog(db, query.projectId, filter)) {
          yield calls.map((call) => line(masked(call))).join("");
        }
      }
      return download({ name: `calls.${format}`, type, pieces: pieces() });
    }),
};
