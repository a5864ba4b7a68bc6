import fc from "fast-check";
import { expect, it } from "vitest";
import { createBodyParser } from "./parse-body";

const FIRST = { content: "é".repeat(20_000) };
const bytesOf = (body: object, indent?: number) => Buffer.from(JSON.stringify(body, null, indent));

it("parses only the new messages of a conversation", () => {
  const parse = createBodyParser();
  const [before, after] = [[FIRST], [FIRST, { content: "More" }]].map(
    (messages) => parse(bytesOf({ model: "m", messages, tools: [{}] }))?.messages as object[],
  );
  expect(after).toEqual([FIRST, { content: "More" }]);
  expect(after[0]).toBe(before[0]);
});

it("gives what a plain parser gives, wherever a body grows", () => {
  const item = fc.constantFrom(1, 12, "]", '"]}', "],", [], [1], { a: [] }, null);
  const growth = fc.tuple(fc.constantFrom("messages", "tools", "empty", "nested", "text"), item);
  fc.assert(
    fc.property(fc.array(growth), fc.constantFrom(0, 1), (steps, indent) => {
      const parse = createBodyParser();
      const lists = { messages: [FIRST], tools: [1], empty: [], nested: [1], text: [1] };
      for (const [name, added] of steps) {
        (lists[name] as unknown[]).push(added);
        const body = { ...lists, nested: { list: lists.nested }, text: JSON.stringify(lists.text) };
        expect(parse(bytesOf(body, indent))).toEqual(body);
      }
    }),
    { seed: 1 },
  );
});
