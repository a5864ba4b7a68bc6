import { expect, test } from "vitest";
import { structuredPart, unwrapMcp } from "./mcp";

const text = (text) => ({ type: "text", text });
const link = { type: "resource_link", uri: "file:///tides.csv" };

test.each([
  [[text('{ "b": 2, "a": 1 }')], { a: 1, b: 2 }],
  [[text("High")], { result: "High" }],
  [[text("1"), text("2")], { result: [1, 2] }],
  [[], { a: 1 }],
])("%j only repeats %j, which is the result", (content, structuredContent) => {
  expect(unwrapMcp({ content, structuredContent })).toEqual(structuredContent);
});

test("text and other content beside different structured content are kept", () => {
  const structuredContent = { id: 7 };
  const content = [text('{"id":7}'), text("The lock is closed."), link];
  const result = unwrapMcp({ content, structuredContent });
  expect(result).toEqual({ content: content.slice(1), structuredContent });
  expect(structuredPart(result)).toEqual(structuredContent);
});

test("an error says its text and its structured content, each once", () => {
  const failing = (said) => () =>
    unwrapMcp({ isError: true, content: [text(said)], structuredContent: { code: 4, at: "x" } });
  expect(failing("Closed")).toThrow(new Error('Closed\n{"code":4,"at":"x"}'));
  expect(failing('{"at":"x","code":4}')).toThrow(new Error('{"at":"x","code":4}'));
});
