import fc from "fast-check";
import { expect, test } from "vitest";
import { readOutput } from "./read-output";

async function read(...pieces: string[]) {
  const reply = { text: "", reasoning: "", calls: [] };
  const stream = (async function* () {
    yield* pieces;
  })();
  for await (const delta of readOutput(stream)) {
    reply.text += delta.content ?? "";
    reply.reasoning += delta.reasoning_content ?? "";
    const call = delta.tool_calls?.[0].function;
    if (call) reply.calls.push([call.name, call.arguments]);
  }
  return reply;
}

test("a reply reads the same wherever it is cut into pieces", async () => {
  const text =
    '<think>Hm.</think>As 1 < 2, <b>yes</b>.\n<tool_call>\n{"name": "a", "arguments": {"x": 1}}\n</tool_call>\n<tool_call>[{"name": "b"}, {"name": "c", "arguments": {}}]</tool_call>';
  await fc.assert(
    fc.asyncProperty(fc.array(fc.nat(text.length), { size: "large" }), async (cuts) => {
      const ends = [...cuts.sort((a, b) => a - b), text.length];
      expect(await read(...ends.map((end, at) => text.slice(ends[at - 1] ?? 0, end)))).toEqual({
        text: "As 1 < 2, <b>yes</b>.",
        reasoning: "Hm.",
        calls: [
          ["a", '{"x":1}'],
          ["b", "{}"],
          ["c", "{}"],
        ],
      });
    }),
    { seed: 1 },
  );
});

test("broken arguments stay broken, and what names no tool stays text", async () => {
  expect((await read('<tool_call>{"name": "a", "arguments": {"x": "Os')).calls).toEqual([
    ["a", '{"x": "Os'],
  ]);
  expect((await read("<tool_call>a(1)</tool_call>")).text).toBe("<tool_call>a(1)");
});
