import { readdirSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { describe, expect, it } from "vitest";
import { isObject, parseJson } from "@/lib/utils/json";
import { datasetPath, noDatasets, readDataset, readDatasetLines } from "@/test-support/datasets";
import { calls, readAll, says, user } from "@/test-support/transcripts";
import { quietFailures } from "./quiet-failures";

const tool = (name, properties) => ({
  type: "function",
  function: { name, description: "", parameters: { type: "object", properties } },
});
const text = { type: "string" };
const TOOLS = [
  tool("get_metrics", { period: { enum: ["month", "quarter", "year"], default: "month" } }),
  tool("get_dashboard", {}),
  tool("list_orders", { since: text, limit: { type: "integer" }, customer: text }),
  tool("get_order", { order_id: text }),
  tool("book", {
    number_of_rooms: { type: "integer", default: 1 },
    guests: { type: "integer", default: 2 },
  }),
  tool("send_mail", { to: text, subject: text, idempotency_token: text }),
];

async function found(transcript) {
  return (await readAll(transcript)).conversations.flatMap((turns) => quietFailures(turns).flat());
}
const inChat = (question, ...steps) =>
  found({
    tools: TOOLS,
    messages: [
      { role: "system", content: "Our shop is S-9001." },
      typeof question === "string" ? user(question) : question,
      ...steps.flatMap(([name, input, result = { ok: 1 }]) => calls(name, input, result)),
      says("Here it is."),
    ],
  });

it("says which value was left out, and what the tool took instead", async () => {
  const result = { period: "month", churn: 2 };
  expect(await inChat("What is this quarter's churn?", ["get_metrics", {}, result])).toMatchObject([
    {
      kind: "ignored-value",
      heuristic: true,
      step: 1,
      message:
        "The question says “quarter”, but `get_metrics` was called without `period`, which then is `month`.",
    },
  ]);
});

it.each([
  ["ignored-value", "Quarterly churn?", ["get_metrics", { period: "year" }]],
  ["ignored-value", "Churn this quarter?", ["get_dashboard", {}, { period: "month" }]],
  ["ignored-value", "Orders since March 3?", ["list_orders", {}]],
  ["ignored-value", "Orders since the 7th of march?", ["list_orders", {}]],
  ["ignored-value", "Book three hotel rooms", ["book", {}]],
  ["ignored-value", "A room for 4 people", ["book", { number_of_rooms: 1 }]],
  ["ignored-value", "Show the top 5 orders", ["list_orders", {}]],
  ["ignored-value", "Where is order A-1042?", ["get_order", {}]],
  ["ungrounded-argument", "Where is my order?", ["get_order", { order_id: "12345" }]],
  ["ungrounded-argument", "Where is A-1042?", ["get_order", { order_id: "A-1024" }]],
  ["ungrounded-argument", "Mail Ana", ["send_mail", { to: "ana@example.com" }]],
  ["ungrounded-argument", "List my orders", ["list_orders", { customer: "John Doe" }]],
])("finds %s for %j", async (kind, question, step) => {
  expect((await inChat(question, step)).map(({ kind }) => kind)).toEqual([kind]);
});

const image = { type: "image_url", image_url: { url: "data:image/png;base64,AA" } };
it.each([
  ["This month's churn?", ["get_metrics", {}]],
  ["Churn, but not for the quarter", ["get_metrics", {}]],
  ["This quarter's churn?", ["get_metrics", {}], ["get_metrics", { period: "quarter" }]],
  ["Orders since last week?", ["list_orders", { since: "2026-01-05" }]],
  ["Which orders? 3 may be late", ["list_orders", {}]],
  ["Book three hotel rooms", ["book", { number_of_rooms: 3 }]],
  ["A room for two people", ["book", {}]],
  ["A room with four stars", ["book", {}]],
  ["Where is order 1042?", ["get_order", { order_id: "A-1042" }]],
  ["Our own order?", ["get_order", { order_id: "S-9001" }]],
  ["My order?", ["list_orders", {}, [{ id: "A-77" }]], ["get_order", { order_id: "A-77" }]],
  ["Mail a@b.example", ["send_mail", { to: "A@b.example", idempotency_token: "k-5512" }]],
  [{ role: "user", content: [image] }, ["get_order", { order_id: "A-1042" }]],
])("is quiet about %j", async (question, ...steps) => {
  expect(await inChat(question, ...steps)).toEqual([]);
});

describe.skipIf(noDatasets)("false alarms", () => {
  const show = (id, diagnoses) => diagnoses.map(({ message }) => `${id}: ${message}`);

  it("on the public transcripts", async () => {
    const alarms = [];
    for (const name of readdirSync(datasetPath("transcripts")))
      alarms.push(...show(name, await found(readDataset(`transcripts/${name}`))));
    expect(alarms).toEqual([]);
  });

  /** The first accepted value of each argument, leaving out whatever may be left out. */
  const barest = (accepted) =>
    Object.fromEntries(
      Object.entries(accepted)
        .filter(([, values]) => values.length > 0 && !values.includes(""))
        .map(([name, [first]]) => [name, first]),
    );

  const bfcl = () =>
    readdirSync(datasetPath("bfcl/possible_answer")).flatMap((file) => {
      const answers = readDatasetLines(`bfcl/possible_answer/${file}`);
      return readDatasetLines(`bfcl/${file}`).map((test) => ({
        ...test,
        accepted: answers.find(({ id }) => id === test.id).ground_truth.flatMap(Object.entries),
      }));
    });

  /** For each case and its `made` calls, the alarms, and whether every call fits its schema. */
  async function alarmsOn(replies) {
    const { conversations } = await readAll(
      replies.map(({ question, function: functions, made }) => ({
        tools: functions.map((each) => ({ type: "function", function: each })),
        messages: [
          ...question[0],
          ...made.flatMap(([name, input]) => calls(name, input, "ok")),
          says("Done."),
        ],
      })),
    );
    return conversations.map((turns) => ({
      hasAlarm: quietFailures(turns).flat().length > 0,
      isValid: turns[0].events.every(
        ({ type, outcome }) => type !== "call-end" || outcome === "ok",
      ),
    }));
  }
  const countAlarms = (results) => results.filter(({ hasAlarm }) => hasAlarm).length;

  it("on BFCL's accepted answers", async () => {
    const results = await alarmsOn(
      bfcl().map((test) => ({
        ...test,
        made: test.accepted.map(([name, values]) => [name, barest(values)]),
      })),
    );
    expect(results).toHaveLength(1037);
    // Three are real: the label lets the number of travellers be left out where several travel.
    expect(countAlarms(results)).toBeLessThanOrEqual(5);
  });

  it("and misses, on what open models answered to BFCL", async () => {
    const cases = new Map(bfcl().map((test) => [test.id, test]));
    const replies = new Map();
    for (const file of readdirSync(datasetPath("model-outputs/raw"))) {
      for (const { id, result } of readDatasetLines(`model-outputs/raw/${file}`)) {
        const [call, ...more] = [parseJson(`${result}`.replace(/<\/?tool_call>/g, ""))].flat();
        const [[name, values] = [], ...others] = cases.get(id)?.accepted ?? [];
        const input = call?.arguments ?? call?.parameters;
        if (more.length + others.length > 0 || !isObject(input) || call.name !== name) continue;
        const { properties } = cases.get(id).function.find((each) => each.name === name).parameters;
        const leavesOut = Object.keys(barest(values)).some(
          (key) => input[key] == null && !values[key].includes(properties[key]?.default),
        );
        const isAccepted = Object.entries(input).every(([key, value]) =>
          values[key]?.some((one) => isDeepStrictEqual(one, value)),
        );
        const reply = { ...cases.get(id), made: [[name, input]], leavesOut, isAccepted };
        replies.set(JSON.stringify([id, input]), reply);
      }
    }
    const validAmong = async (fits) =>
      (await alarmsOn([...replies.values()].filter(fits))).filter(({ isValid }) => isValid);
    const right = await validAmong(({ isAccepted, leavesOut }) => isAccepted && !leavesOut);
    const lacking = await validAmong(({ leavesOut }) => leavesOut);
    expect([right.length, lacking.length]).toEqual([911, 34]);
    expect(countAlarms(right)).toBeLessThanOrEqual(3);
    expect(countAlarms(lacking)).toBeGreaterThanOrEqual(12);
  });
});
