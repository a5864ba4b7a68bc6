import { setImmediate } from "node:timers/promises";
import { type Expression, type SqlBool, sql } from "kysely";
import type { EventOf } from "@/lib/domain/event";
import type { CallFilter, LoggedCall } from "@/lib/domain/insights";
import { asText, parseJsonOrThrow, stringifyJson } from "@/lib/utils/json";
import type { Database, Tables } from "../database/tables";
import { labelsOf, refusedFields } from "./call-index";
import { hasLabels } from "./tallies";

/** A position in the log, which is sorted from the latest call to the earliest. */
type Cursor = [startedAt: number, runId: string, seq: number];
type Slice = { calls: LoggedCall[]; next?: Cursor };

/** No statement looks at more calls than this, however few of them fit the filter. */
const CALLS_PER_SCAN = 2_000;
const CALLS_PER_SLICE = 100;

const PLACE = sql`(calls.started_at, calls.run_id, calls.seq)`;
const tupleOf = (cursor: Cursor): Expression<unknown> => sql`(${sql.join(cursor)})`;

type Place = Pick<Tables["calls"], "started_at" | "run_id" | "seq">;
const cursorOf = (row: Place): Cursor => [row.started_at, row.run_id, row.seq];

function loggedCall(row: Tables["calls"] & { first: string; last: string }): LoggedCall {
  const start: EventOf<"call-start"> = parseJsonOrThrow(row.first);
  const end: EventOf<"call-end"> = parseJsonOrThrow(row.last);
  return {
    runId: row.run_id,
    seq: row.seq,
    at: row.started_at + start.at,
    ...labelsOf(row),
    tool: parseJsonOrThrow(row.tool),
    name: start.name,
    outcome: row.outcome,
    attempts: row.attempts,
    latencyMs: row.latency_ms ?? undefined,
    mock: row.mock === 1,
    injected: row.injected === 1,
    fields: parseJsonOrThrow(row.fields ?? "[]"),
    reaction: row.reaction ?? undefined,
    arguments: start.arguments === undefined ? start.rawArguments : start.arguments,
    result: end.result,
    resultLength: end.fullLength,
  };
}

/** Events are stored as JSON, so the database narrows a search by a word that JSON leaves as it is. */
function wordToSearchFor(search: string): string | undefined {
  return search.match(/[a-z0-9]+/g)?.sort((a, b) => b.length - a.length)[0];
}

/** The calls that fit a filter, a few at a time. A slice may be empty, and other work goes on between them. */
export async function* readCallLog(
  db: Database,
  projectId: string,
  filter: CallFilter,
  after?: Cursor,
): AsyncGenerator<Slice> {
  const { from, to, tool, exists, ended, injected, outcome, only, field, reaction } = filter;
  const search = filter.search?.trim().toLowerCase() ?? "";
  const word = wordToSearchFor(search);
  const fits = (call: LoggedCall): boolean =>
    (field === undefined || call.fields.includes(field)) &&
    (search === "" ||
      [call.name, call.arguments, call.result].some((part) =>
        asText(part).toLowerCase().includes(search),
      ));
  // A call may have had one field repaired, and been refused for the one that is asked for.
  const fitsRepair = ({ last }: { last: string }): boolean =>
    only !== "repaired" ||
    field === undefined ||
    !refusedFields(parseJsonOrThrow(last)).includes(field);
  const body = (seq: "calls.seq" | "calls.end_seq") =>
    sql<string>`(select body from events where events.run_id = calls.run_id and events.seq = ${sql.ref(seq)})`;
  const [first, last, pattern] = [body("calls.seq"), body("calls.end_seq"), `%${word}%`];
  const conditions = [
    hasLabels(filter),
    tool !== undefined && sql`tool = ${stringifyJson(tool)}`,
    exists && (exists === "yes" ? sql`outcome != 'unknown-tool'` : sql`outcome = 'unknown-tool'`),
    ended && sql`run_id not in (select id from runs where lease_owner is not null)`,
    injected && sql`injected = 0`,
    outcome && (outcome === "failed" ? sql`outcome != 'ok'` : sql`outcome = ${outcome}`),
    only && (only === "retried" ? sql`attempts > 1` : sql`repaired = 1`),
    field !== undefined && sql`fields is not null`,
    reaction && sql`reaction = ${reaction}`,
    word && sql`(lower(${first}) like ${pattern} or lower(${last}) like ${pattern})`,
  ].filter((condition) => typeof condition === "object");

  async function sliceAfter(cursor: Cursor): Promise<Slice> {
    const older = db
      .selectFrom("calls")
      .where("project_id", "=", projectId)
      .where(sql<SqlBool>`${PLACE} < ${tupleOf(cursor)}`)
      .orderBy("started_at", "desc")
      .orderBy("run_id", "desc")
      .orderBy("seq", "desc");
    const notBefore = (place: Cursor) => older.where(sql<SqlBool>`${PLACE} >= ${tupleOf(place)}`);
    const earliest: Cursor = [from ?? -Number.MAX_VALUE, "", 0];
    const edge = await notBefore(earliest)
      .select(["started_at", "run_id", "seq"])
      .limit(1)
      .offset(CALLS_PER_SCAN)
      .executeTakeFirst();
    const rows = await notBefore(edge ? cursorOf(edge) : earliest)
      .where(sql<SqlBool>`${sql.join(conditions, sql` and `)}`)
      .selectAll()
      .select([first.as("first"), last.as("last")])
      .limit(CALLS_PER_SLICE)
      .execute();
    const reached = rows[CALLS_PER_SLICE - 1] ?? edge;
    return {
      calls: rows.filter(fitsRepair).map(loggedCall).filter(fits),
      next: reached && cursorOf(reached),
    };
  }

  let next: Cursor | undefined = after ?? [to ?? Number.MAX_VALUE, "", 0];
  while (next) {
    const slice: Slice = await sliceAfter(next);
    yield slice;
    next = slice.next;
    await setImmediate();
  }
}
