import { expect, test } from "vitest";
import { describedCall } from "./described-call";

const kindOf = (text) => describedCall(text, ["tide", "get_weather"])?.kind;

test.each([
  ['<tool_call>{"name":"tide","arguments":{"port":"Brest"}}</tool_call>', "leaked"],
  ['{"name": "tide", "parameters": {"port": "Brest"}}', "leaked"],
  ['[get_weather(city="Oslo")]', "leaked"],
  ["I will use the `get_weather` tool. One moment.", "announced"],
  ["Sure! Let me look that up for you.", "announced"],
])("%s is %s", (text, kind) => {
  expect(kindOf(text)).toBe(kind);
});

test.each([
  'It looks like this:\n```json\n{"name":"tide","arguments":{}}\n```',
  '{"name": "Brest", "arguments": 3}',
  "I used get_weather, and it is 4 degrees.",
  "Let me check. It is 4 degrees.",
  "Tell me the port, and I'll call tide once I have it.",
  "Shall I call tide?",
  "Let me know what else you need.",
])("%s is an answer", (text) => {
  expect(kindOf(text)).toBeUndefined();
});
