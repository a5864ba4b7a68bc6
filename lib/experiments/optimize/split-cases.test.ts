import fc from "fast-check";
import { expect, test } from "vitest";
import { VAGUE_CASES } from "@/test-support/vague-tools";
import { splitCases } from "./split-cases";

const partOf = (parts, id) =>
  Object.keys(parts).find((name) => parts[name].some((each) => each.id === id));
const asking = (id, prompt, group?) => ({ id, prompt, group, expect: [{ tool: "refund" }] });

test("every case is in one part, with its paraphrases, whatever the seed and the order", () => {
  const alike = [
    asking("a", "Refund order ORD-1004."),
    asking("b", "please REFUND the order ORD-2210", "money"),
    asking("c", "Give them their money back", "money"),
  ];
  const all = [...VAGUE_CASES, ...alike];
  fc.assert(
    fc.property(
      fc.integer(),
      fc.shuffledSubarray(all, { minLength: all.length }),
      (seed, cases) => {
        const parts = splitCases(cases, seed);
        expect(Object.values(parts).flat()).toHaveLength(all.length);
        expect(new Set(alike.map(({ id }) => partOf(parts, id))).size).toBe(1);
        const inOrder = splitCases(all, seed);
        expect(all.map(({ id }) => partOf(parts, id))).toEqual(
          all.map(({ id }) => partOf(inOrder, id)),
        );
      },
    ),
    { seed: 1, numRuns: 40 },
  );
});

test("each tool's questions are spread over the parts", () => {
  for (const part of Object.values(splitCases(VAGUE_CASES, 7))) {
    expect(new Set(part.map(({ expect: [call] }) => call.tool)).size).toBe(3);
  }
});

test("the fewest questions allowed hold out six, and fewer are told how many to add", () => {
  expect(splitCases(VAGUE_CASES.slice(0, 14), 1).heldOut).toHaveLength(6);
  const repeated = Array.from({ length: 30 }, (_, at) => asking(`r${at}`, `Refund order ${at}`));
  expect(() => splitCases(repeated, 1)).toThrow(
    /30 cases make 1, since paraphrases count as one\. Add 13 more/,
  );
});
