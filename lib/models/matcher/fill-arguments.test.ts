import { expect, test } from "vitest";
import { z } from "zod";
import type { JsonObject } from "@/lib/domain/json";
import { askMatcher, specOf } from "@/test-support/ask-matcher";

async function filled(shape: z.ZodRawShape, question: string) {
  const tool = specOf("act", "", z.toJSONSchema(z.object(shape), { io: "input" }) as JsonObject);
  const { calls } = await askMatcher([tool], question, { toolChoice: { toolId: "act" } });
  return calls.map(([, input]) => input);
}

const text = z.string();
const cases: [string, z.ZodRawShape, ...object[]][] = [
  [
    "A box with height 4 and width 2.5",
    { width: z.number(), height: z.number() },
    { width: 2.5, height: 4 },
  ],
  [
    "Lend $1,200 for three years",
    { years: z.int(), amount: z.number() },
    { years: 3, amount: 1200 },
  ],
  [
    "The top 5 in 2024",
    { year: z.int().optional(), limit: z.int().optional() },
    { year: 2024, limit: 5 },
  ],
  ["Add 3 and 4", { a: z.number(), b: z.number() }, { a: 3, b: 4 }],
  ["Average 1, 2 and 6", { values: z.array(z.number()) }, { values: [1, 2, 6] }],
  [
    "What is In Progress?",
    { state: z.enum(["done", "in_progress"]).nullish() },
    { state: "in_progress" },
  ],
  [
    "Ship ORD-7 to cus_12",
    { customer_id: text, order_id: text },
    { customer_id: "cus_12", order_id: "ORD-7" },
  ],
  ["Close issue #42", { issue_number: z.int(), page: z.int().optional() }, { issue_number: 42 }],
  ["Star acme/site", { owner: text, repo: text }, { owner: "acme", repo: "site" }],
  ["Read src/main.ts.", { path: text }, { path: "src/main.ts" }],
  ["Open https://example.com/a?b=1.", { url: text }, { url: "https://example.com/a?b=1" }],
  [
    'Mail a@example.com and b@example.com "We\'re late"',
    { to: z.array(z.email()), body: text },
    { to: ["a@example.com", "b@example.com"], body: "We're late" },
  ],
  [
    "Tell Acme that ORD-7 ships at 9pm.",
    { company: text, message: text },
    { company: "Acme", message: "ORD-7 ships at 9pm" },
  ],
  [
    "Stay from March 7th, 2028 until 2028/3/9",
    { end_date: text, start_date: text },
    { start_date: "2028-03-07", end_date: "2028-03-09" },
  ],
  [
    "Fly to New York from Austin, TX",
    { origin: text, destination: text },
    { origin: "Austin, TX", destination: "New York" },
  ],
  ["how is it in oslo", { city: text }, { city: "oslo" }],
  [
    "With archived ones, but without drafts",
    {
      includeArchived: z.boolean().optional(),
      drafts: z.boolean().optional(),
      force: z.boolean().optional(),
    },
    { includeArchived: true, drafts: false },
  ],
  ["Anything in Peru", { where: z.object({ country: text }) }, { where: { country: "Peru" } }],
  ["Oslo, Lima and Rome", { city: text }, { city: "Oslo" }, { city: "Lima" }, { city: "Rome" }],
  ["How are things?", { order_id: text }, {}],
];

test.each(cases)("%s", async (question, shape, ...calls) => {
  expect(await filled(shape, question)).toEqual(calls);
});

test("a parameter may be named __proto__", async () => {
  const schema = JSON.parse(
    '{"properties":{"__proto__":{"type":"number"}},"required":["__proto__"]}',
  );
  const { parts } = await askMatcher([specOf("count", "", schema)], "count 3");
  expect(parts.at(-1)).toMatchObject({ arguments: '{"__proto__":3}' });
});
