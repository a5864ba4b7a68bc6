import { expect, test } from "vitest";
import { parseJsonOrThrow } from "@/lib/utils/json";
import { anthropicChunks } from "@/test-support/mock-provider/anthropic";
import { mockedModel, QUESTION } from "@/test-support/model-steps";

const ARGUMENTS = '{"port":1234567890123456789,"__proto__":[1e400]}';
const RESULT = '{"depth":0.12345678901234567890123,"note":"{\\"$exactNumber\\":\\"1\\"}"}';

const SLOT = "the arguments";
/** Raw chunks, in which the arguments are an object and not text. */
const withObject = (chunks) =>
  chunks.map((chunk) => JSON.stringify(chunk).replace(`"${SLOT}"`, ARGUMENTS));

const AS_TEXT = { calls: [{ name: "tide", arguments: ARGUMENTS }] };
const chatCall = { index: 0, id: "a", function: { name: "tide", arguments: SLOT } };
const chat = [{ choices: [{ delta: { tool_calls: [chatCall] }, finish_reason: "tool_calls" }] }];
const anthropic = anthropicChunks(
  [[{ type: "tool_use", id: "a", name: "tide", input: SLOT }]],
  "tool_use",
);
const parts = [{ functionCall: { name: "tide", args: SLOT } }];
const gemini = [{ candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }] }];

test.each([
  ["compatible", "text", AS_TEXT],
  ["compatible", "an object", { chunks: withObject(chat) }],
  ["openai", "text", AS_TEXT],
  ["anthropic", "text", AS_TEXT],
  ["anthropic", "an object", { chunks: withObject(anthropic) }],
  ["google", "an object", { chunks: withObject(gemini) }],
])("%s, with arguments as %s, keeps every digit in and out", async (provider, _form, reply) => {
  const { step, mock } = await mockedModel(provider, [reply, { text: "Done." }]);
  const { parts, calls } = await step();
  expect(calls).toMatchObject([{ arguments: ARGUMENTS }]);

  const content = parseJsonOrThrow(RESULT);
  const results = [{ callId: calls[0].id, name: "tide", isError: false, content }];
  const { error } = await step({
    messages: [QUESTION, { role: "assistant", parts }, { role: "tool", results }],
  });
  expect(error).toBeUndefined();
  const { text } = mock.requests[1];
  for (const json of [ARGUMENTS, RESULT]) {
    expect(text.includes(json) || text.includes(JSON.stringify(json)), text).toBe(true);
  }
});
