import { setImmediate } from "node:timers/promises";
import { type Expression, type SqlBool, sql } from "kysely";
import type { FilterChoices, InsightsScope } from "@/lib/domain/insights";
import {
  addTally,
  type CountsBySubject,
  DAY_MS,
  floorTo,
  HOUR_MS,
  type RunOrigin,
  type TallyRow,
} from "@/lib/domain/tally";
import { parseJsonOrThrow, stringifyJson } from "@/lib/utils/json";
import { chunks } from "../database/chunks";
import { inTransaction } from "../database/in-transaction";
import type { Database, Tables } from "../database/tables";
import { type Indexed, labelColumns, labelsOf, type RunHead } from "./call-index";

type Row = Tables["tallies"];

/** The span of a row that holds one run, and has not yet been merged into the totals of its hour and its day. */
const UNMERGED_SPAN = 0;

/** Stored as arrays, because objects with many different keys are slow to parse. */
function encode(tally: CountsBySubject): string {
  return stringifyJson(
    [...tally].map(([subject, counts]) => [subject, [...counts.keys()], [...counts.values()]]),
  );
}

function decode(body: string): CountsBySubject {
  const subjects: [string, string[], number[]][] = parseJsonOrThrow(body);
  return new Map(
    subjects.map(([subject, measures, amounts]) => [
      subject,
      new Map(measures.map((measure, index) => [measure, amounts[index] ?? 0])),
    ]),
  );
}

/** The row that adds an ended run to Insights, or takes it away. */
export function tallyRows(run: RunHead, { ended }: Indexed, sign: 1 | -1 = 1): Row[] {
  if (!ended) return [];
  const body = encode(sign === 1 ? ended.tally : addTally(new Map(), ended.tally, sign));
  const at = floorTo(run.startedAt, HOUR_MS);
  return [{ project_id: run.projectId, span: UNMERGED_SPAN, at, ...labelColumns(ended), body }];
}

/**
 * Adds the rows of single runs into those of their hours and days. Rows are deleted and inserted again,
 * never updated, so two processes that fold at once leave two rows at worst, which still add up.
 */
export async function mergeTallies(db: Database): Promise<void> {
  const waiting = db.selectFrom("tallies").select("at").where("span", "=", UNMERGED_SPAN).limit(1);
  if (!(await waiting.executeTakeFirst())) return;
  await inTransaction(db, async (tx) => {
    const take = tx.deleteFrom("tallies").returningAll();
    const sums = new Map<string, Omit<Row, "body"> & { tally: CountsBySubject }>();
    for (const { body, ...row } of await take.where("span", "=", UNMERGED_SPAN).execute()) {
      const tally = decode(body);
      for (const span of [HOUR_MS, DAY_MS]) {
        const place = { ...row, span, at: floorTo(row.at, span) };
        const key = stringifyJson(place);
        const sum = sums.get(key) ?? { ...place, tally: new Map() };
        sums.set(key, sum);
        addTally(sum.tally, tally);
      }
    }
    const rows: Row[] = [];
    for (const { tally, ...place } of sums.values()) {
      const earlier = await take.where(({ and }) => and(place)).execute();
      for (const { body } of earlier) addTally(tally, decode(body));
      if (tally.size > 0) rows.push({ ...place, body: encode(tally) });
    }
    for (const some of chunks(rows)) await tx.insertInto("tallies").values(some).execute();
  });
}

export function includesTrials({ origin }: InsightsScope): boolean {
  return origin === "experiment" || origin === "discarded" || origin === "all";
}

/** A filter that works on the tables `tallies`, `calls` and `causes`. */
export function hasLabels({ origin, model, variant }: InsightsScope): Expression<SqlBool> {
  const usual: RunOrigin[] = ["workbench", "imported"];
  const origins = origin === "all" ? [...usual, "experiment"] : origin ? [origin] : usual;
  const conditions = [
    sql`origin in (${sql.join(origins)})`,
    ...(model === undefined ? [] : [sql`model = ${stringifyJson(model)}`]),
    ...(variant === undefined ? [] : [sql`variant = ${stringifyJson(variant)}`]),
  ];
  return sql<SqlBool>`(${sql.join(conditions, sql` and `)})`;
}

type TallyReader = {
  /** The first and the last hour in which a run in this scope started. */
  extent: (scope: InsightsScope) => Promise<{ first: number; last: number } | undefined>;
  /** Reads hourly totals, or daily ones where a whole day is in the scope. It yields to other requests. */
  rows: (scope: InsightsScope, span: number) => AsyncGenerator<TallyRow>;
  choices: () => Promise<FilterChoices>;
};

export async function readTallies(db: Database, projectId: string): Promise<TallyReader> {
  await mergeTallies(db);
  const rowsOf = (span: number, from = -Number.MAX_VALUE, to = Number.MAX_VALUE) =>
    db
      .selectFrom("tallies")
      .where("span", "=", span)
      .where("project_id", "=", projectId)
      .where("at", ">=", from)
      .where("at", "<", to);

  return {
    async extent(scope) {
      const hours = rowsOf(HOUR_MS, scope.from, scope.to).where(hasLabels(scope)).select("at");
      const first = await hours.orderBy("at").limit(1).executeTakeFirst();
      const last = await hours.orderBy("at", "desc").limit(1).executeTakeFirst();
      return first && last && { first: first.at, last: last.at };
    },

    async *rows({ from = 0, to = 0, ...labels }, span) {
      for (let at = from; at < to; ) {
        // One day, or the hours of one, at a time.
        const nextDay = floorTo(at, DAY_MS) + DAY_MS;
        const whole = span === DAY_MS && at % DAY_MS === 0 && nextDay <= to;
        const stretch = rowsOf(whole ? DAY_MS : HOUR_MS, at, Math.min(nextDay, to));
        for (const row of await stretch.where(hasLabels(labels)).selectAll().execute()) {
          yield { ...labelsOf(row), at: row.at, tally: decode(row.body) };
        }
        await setImmediate();
        const next = rowsOf(HOUR_MS, nextDay, to).select("at").orderBy("at").limit(1);
        at = floorTo((await next.executeTakeFirst())?.at ?? Number.POSITIVE_INFINITY, DAY_MS);
      }
    },

    async choices() {
      const rows = await rowsOf(DAY_MS).select(["origin", "model", "variant"]).distinct().execute();
      const labels = rows.map(labelsOf);
      return {
        models: [...new Set(labels.map(({ model }) => model))].sort(),
        variants: [...new Set(labels.map(({ variant }) => variant))].sort(),
      };
    },
  };
}
