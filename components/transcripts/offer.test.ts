import { expect, it } from "vitest";
import { looksLikeTranscript } from "./offer";

it.each([
  [[{ lc: 1, id: ["langchain", "HumanMessage"], kwargs: { content: "Hi" } }], true],
  [{ messages: [{ type: "human", content: "Hi" }] }, true],
  [{ type: "thread.started", thread_id: "t" }, true],
  [[{ name: "classify", parameters: { properties: { by: { enum: ["human", "ai"] } } } }], false],
])("tells whether %j is a transcript", (value, expected) => {
  expect(looksLikeTranscript(JSON.stringify(value))).toBe(expected);
});
