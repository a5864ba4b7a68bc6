import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import type { Edit } from "@/lib/domain/edit";
import type { RunEvent } from "@/lib/domain/event";
import { lint } from "@/lib/lint/lint";
import { parametersOf } from "@/lib/schema/parameters";
import { readExample } from "@/lib/server/projects/examples";
import { compileSources } from "@/lib/sources/compile";
import { summarize } from "@/lib/trace/summary";
import { sandbox } from "@/test-support/sandbox";
import { openWhetstone } from "@/test-support/whetstone";

/** Asks the example's own questions, by number, as one conversation with the built-in matcher. */
async function ask(example: string, numbers: number[], edits: Edit[] = []) {
  const { projects, runs } = await openWhetstone();
  const project = {
    ...(await readExample(example)),
    variants: [{ id: "draft", name: "Draft", edits }],
  };
  const { id: projectId } = await projects.create(project);
  let parent: { runId: string } | undefined;
  let events: RunEvent[] = [];
  for (const number of numbers) {
    parent = await runs.start({ projectId, prompt: project.questions[number], parent });
    events = [];
    for await (const more of runs.follow(parent.runId, -1, new AbortController().signal))
      events.push(...more);
  }
  const { answer, calls } = summarize(events);
  return {
    answer,
    calls: calls.map(({ name, outcome }) => `${name} ${outcome}`),
    remedies: events.flatMap((event) =>
      event.type === "call-retry" ? event.next : event.type === "notice" ? event.kind : [],
    ),
  };
}

describe("the support desk", () => {
  test("gets the churn question wrong, and points at the tool to fix", async () => {
    const { calls, answer } = await ask("support-desk", [0]);
    expect(calls).toEqual(["get_customer invalid-arguments"]);
    expect(answer).toContain("`get_metrics`");
  });

  test.each([
    "Get churn rate",
    "Get numbers for the dashboard, like churn",
    "Returns company-wide KPIs for a period: churn, revenue, signups. Do not use for one customer.",
  ])("gets it right once get_metrics says: %s", async (text) => {
    const edit: Edit = {
      kind: "describe",
      toolId: "get_metrics",
      was: "Get numbers for the dashboard",
      text,
    };
    const { calls, answer } = await ask("support-desk", [0], [edit]);
    expect(calls).toEqual(["get_metrics ok"]);
    expect(answer).toContain("Churn rate: 4.2%");
  });
});

test.each([
  ["support-desk", [1], ["get_order ok"], []],
  ["support-desk", [2], ["get_subscription ok", "list_orders ok", "list_invoices ok"], []],
  ["support-desk", [3], ["send_email_notification ok"], []],
  ["starter", [0], ["get_weather ok", "get_weather ok"], []],
  ["starter", [1], ["convert_currency ok"], []],
  ["starter", [2], ["create_reminder ok"], []],
  ["resilience", [0], ["check_stock ok"], ["retry", "retry"]],
  ["resilience", [1], ["get_exchange_rate ok"], ["retry", "retry", "fallback"]],
  ["resilience", [2, 2], ["get_price ok"], ["cache-hit"]],
  ["resilience", [3], ["get_order ok", "track_parcel ok"], ["chained"]],
  [
    "resilience",
    [4],
    ["create_quote ok", "get_price ok", "check_stock ok", "get_price ok"],
    ["retry", "retry", "cache-hit"],
  ],
  ["resilience", [5], ["escalate_ticket cycle", "assign_owner cycle", "escalate_ticket cycle"], []],
])("%s, question %j", async (example, numbers, calls, remedies) => {
  expect(await ask(example, numbers)).toMatchObject({ calls, remedies });
});

test("the starter has nothing to flag", async () => {
  const { sources } = await readExample("starter");
  const { tools } = await compileSources(sources, sandbox);
  expect(await lint({ tools, sources, off: [] })).toEqual([]);
});

test.each(["support-desk", "starter", "resilience"])(
  "the cases of %s name its tools and their parameters",
  async (example) => {
    const { tools, problems } = await compileSources((await readExample(example)).sources, sandbox);
    expect(problems).toEqual([]);
    const real = tools.flatMap(({ id, inputSchema }) => [
      id,
      ...parametersOf(inputSchema).map(({ path }) => `${id}.${path}`),
    ]);
    const named = readFileSync(`${import.meta.dirname}/${example}/cases.jsonl`, "utf8")
      .trim()
      .split("\n")
      .flatMap((line) => JSON.parse(line).expect)
      .flatMap(({ tool, arguments: input = {} }) => [
        tool,
        ...Object.keys(input).map((key) => `${tool}.${key}`),
      ]);
    expect(named.filter((name) => !real.includes(name))).toEqual([]);
    expect(named).toEqual(expect.arrayContaining(tools.map(({ id }) => id)));
  },
);
