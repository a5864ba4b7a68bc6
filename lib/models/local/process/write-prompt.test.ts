import { expect, test } from "vitest";
import { replyPrefix, templateInput } from "./write-prompt";

const tools = [{ type: "function", function: { name: "tide" } }];
const call = { function: { name: "tide", arguments: '{"port":"Oslo"}' } };
const messages = [
  { role: "system", content: "Be brief." },
  { role: "user", content: "Tides?" },
  { role: "assistant", content: null, tool_calls: [call, call] },
  { role: "tool", content: "high" },
  { role: "tool", content: "low" },
];

test("a template that knows our tags gets the tools and calls as they are", () => {
  const input = templateInput({ tools, messages }, "... <tool_call> ...");
  expect(input.tools).toEqual(tools);
  expect(input.messages[2].tool_calls[0].function.arguments).toEqual({ port: "Oslo" });
});

test.each(["{{ messages }}", "<tool_call><function=x>"])("%s gets them as text", (template) => {
  const input = templateInput({ tools, messages }, template);
  expect(input.tools).toBeUndefined();
  expect(input.messages).toEqual([
    { role: "system", content: expect.stringMatching(/"tide".*Be brief/s) },
    messages[1],
    { role: "assistant", content: expect.stringContaining('<tool_call>{"name":"tide"') },
    { role: "user", content: expect.stringMatching(/high.*low/s) },
  ]);
});

test("follows the tool choice", () => {
  expect(templateInput({ tools, tool_choice: "none" }, "<tool_call>").tools).toBeUndefined();
  expect(replyPrefix({ tool_choice: { function: { name: "tide" } } })).toContain('"name": "tide"');
  expect(replyPrefix({ tool_choice: "required" })).toMatch(/"name": "$/);
  expect(replyPrefix({})).toBe("");
});
