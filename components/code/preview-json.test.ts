import fc from "fast-check";
import { expect, test } from "vitest";
import { previewJson } from "./preview-json";

const budget = { characters: 50_000, nodes: 3_000 };

test("a value within the budget is its ordinary JSON", () => {
  fc.assert(
    fc.property(fc.json(), (json) => {
      const value = JSON.parse(json);
      const text = JSON.stringify(value, null, 2);
      expect(previewJson(value, budget)).toEqual({ text, complete: true });
    }),
    { seed: 1 },
  );
});

test("a long text is cut, and the fields after it still show", () => {
  const { text, complete } = previewJson({ body: "x".repeat(20_000_000), id: 7 }, budget);
  expect(text.slice(-80)).toMatch(/… 19,960,004 more characters,\n {2}"id": 7/);
  expect(complete).toBe(false);
});

test("a long list is cut by its count of nodes", () => {
  const { text } = previewJson(Array(500_000).fill({ n: 1 }), budget);
  expect(text).toMatch(/… 498,500 more items\n]$/);
});
