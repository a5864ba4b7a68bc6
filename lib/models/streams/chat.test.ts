import fc from "fast-check";
import { describe, expect, it } from "vitest";
import type { MockReply } from "@/test-support/mock-provider";
import { chatDelta, callDelta as D } from "@/test-support/mock-provider/chat";
import { answered, mockedModel } from "@/test-support/model-steps";

const BREST = '{"port":"Brest"}';
const CORK = '{"port":"Cork"}';
const FIN = (reason: string) => chatDelta({}, reason);
const tide = (args: unknown, id = "a", index = 0) => D({ index, id, name: "tide", args });
const more = (args: string) => D({ index: 0, args });
const ANSWER = { text: "At noon." };

describe.each(["compatible", "openai-chat"] as const)("a stream from %s", (provider) => {
  it.each<[string, unknown[], string[], string[]]>([
    [
      "no index",
      [D({ id: "a", name: "tide", args: '{"port":' }), D({ args: '"Brest"}' })],
      [BREST],
      ["missing-index"],
    ],
    [
      "no index, two calls interleaved",
      [
        D({ id: "a", name: "tide", args: '{"port":' }),
        D({ id: "b", name: "tide", args: CORK }),
        D({ id: "a", args: '"Brest"}' }),
      ],
      [BREST, CORK],
      ["missing-index"],
    ],
    ["every call at index 0", [tide(BREST), tide(CORK, "b")], [BREST, CORK], ["reused-index"]],
    [
      "every call at index 0, with no ids",
      [tide(BREST, ""), tide(CORK, "")],
      [BREST, CORK],
      ["reused-index", "missing-call-id"],
    ],
    [
      "calls interleaved by index",
      [tide('{"port":'), tide(CORK, "b", 1), more('"Brest"}')],
      [BREST, CORK],
      [],
    ],
    ["arguments glued upstream, passed on whole", [tide(BREST + CORK)], [BREST + CORK], []],
    ["no id", [D({ index: 0, name: "tide", args: BREST })], [BREST], ["missing-call-id"]],
    [
      "one id on two calls",
      [tide(BREST), tide(CORK, "a", 1)],
      [BREST, CORK],
      ["duplicate-call-id"],
    ],
    ["a fresh id on every fragment", [tide('{"port":'), tide('"Brest"}', "b")], [BREST], []],
    ["id and name on every fragment", [tide(""), tide('{"port":'), tide('"Brest"}')], [BREST], []],
    [
      "blank id and name on later fragments",
      [tide('{"port":'), D({ index: 0, id: "", name: "", args: '"Brest"}' })],
      [BREST],
      [],
    ],
    [
      "a late name",
      [D({ index: 0, id: "a", args: '{"port"' }), D({ index: 0, name: "tide", args: ':"Brest"}' })],
      [BREST],
      ["late-name"],
    ],
    [
      "a name in pieces",
      [D({ index: 0, id: "a", name: "ti" }), D({ index: 0, name: "de" }), more(BREST)],
      [BREST],
      ["split-name"],
    ],
    ["empty arguments", [tide("")], [""], []],
    ["arguments as an object", [tide({ port: "Brest" })], [BREST], ["object-arguments"]],
    ["cumulative arguments", [tide('{"port":"Br'), more(BREST)], [BREST], ["resent-arguments"]],
    [
      "a full copy at the end",
      [tide('{"port": '), more('"Brest"}'), more(BREST)],
      [BREST],
      ["resent-arguments"],
    ],
    [
      "an opening {}",
      [tide("{}"), more('{"port":'), more('"Brest"}')],
      [BREST],
      ["resent-arguments"],
    ],
    [
      "nesting that looks like a repeat",
      [tide('{"a":'), more('{"a":1}'), more("}")],
      ['{"a":{"a":1}}'],
      [],
    ],
    [
      "two different objects in one call, left glued",
      [tide(BREST), more(CORK)],
      [BREST + CORK],
      [],
    ],
  ])("with %s", async (_case, chunks, expected, quirks) => {
    const { step } = await mockedModel(provider, [
      { chunks: [...chunks, FIN("tool_calls"), "[DONE]"] },
      ANSWER,
    ]);
    const reply = await step();
    expect(reply.calls.map(({ name, arguments: text }) => [name, text])).toEqual(
      expected.map((text) => ["tide", text]),
    );
    expect(reply.quirks).toEqual(quirks);
    expect(reply.finish).toBe("tool-calls");
    expect((await step({ messages: answered(reply) })).error).toBeUndefined();
  });

  it("goes on when calls end with stop, and stops when no announced call came", async () => {
    const { step } = await mockedModel(provider, [
      { chunks: [tide(BREST), FIN("stop")] },
      { chunks: [chatDelta({ content: "Hm" }), FIN("tool_calls")] },
    ]);
    expect(await step()).toMatchObject({
      finish: "tool-calls",
      rawFinish: "stop",
      quirks: ["calls-with-stop"],
    });
    expect(await step()).toMatchObject({ finish: "stop", quirks: ["no-calls"] });
  });

  it("says probably truncated only when the output reached the cap", async () => {
    const calls = [{ name: "tide", arguments: '{"port":"Br' }];
    const script = [16, 15].map((output) => ({ calls, usage: { input: 9, output } }));
    const { step } = await mockedModel(provider, script, { maxOutputTokens: 16 });
    expect(await step()).toMatchObject({
      calls: [{ truncated: true }],
      quirks: ["probably-truncated"],
    });
    expect((await step()).calls[0]?.truncated).toBeUndefined();
  });

  it("passes on a call leaked as text and a decorated name as they came", async () => {
    const text = `<tool_call>{"name":"tide","arguments":${BREST}}</tool_call>`;
    const name = "tide<|channel|>commentary";
    const { step } = await mockedModel(provider, [{ text, calls: [{ name }] }, ANSWER]);
    const reply = await step();
    expect(reply.parts).toMatchObject([{ text }, { name }]);
    expect((await step({ messages: answered(reply) })).error).toBeUndefined();
  });

  it.each<[string, unknown, string]>([
    ["an error object", { choices: [], error: { code: 502, message: "busy" } }, "busy"],
    ["an error as text", { error: "busy" }, "busy"],
    ["a finish reason", FIN("error"), "stopped with error"],
    [
      "a native finish reason",
      { choices: [{ delta: {}, finish_reason: "stop", native_finish_reason: "network_error" }] },
      "network_error",
    ],
    ["a chunk that is not JSON", '{"choices":[', "not JSON"],
  ])("fails on %s after half a call, keeping the half", async (_case, chunk, words) => {
    const { step } = await mockedModel(provider, [{ chunks: [tide('{"po'), chunk, "[DONE]"] }]);
    expect(await step()).toMatchObject({
      finish: "error",
      error: { kind: "server", retryable: true, message: expect.stringContaining(words) },
      calls: [{ arguments: '{"po' }],
      quirks: ["error-in-stream"],
    });
  });

  it.each<[string, MockReply, string]>([
    ["a whole call, then [DONE]", { chunks: [tide(BREST), "[DONE]"] }, "tool-calls"],
    ["half a call, then [DONE]", { chunks: [tide('{"po'), "[DONE]"] }, "interrupted"],
    ["a bare name, then [DONE]", { chunks: [tide(""), "[DONE]"] }, "interrupted"],
    ["a whole call, then a cut", { chunks: [tide(BREST)], end: "cut" }, "interrupted"],
    ["nothing", { chunks: [] }, "interrupted"],
  ])("with no finish reason: %s", async (_case, scripted, expected) => {
    const reply = await (await mockedModel(provider, [scripted])).step();
    expect(reply.error?.kind ?? reply.finish).toBe(expected);
    expect(reply.quirks).toEqual(["no-finish-reason"]);
  });

  it("finishes at [DONE] though the socket stays open", async () => {
    const { step } = await mockedModel(provider, [{ ...ANSWER, end: "hang" }]);
    expect(await step()).toMatchObject({ finish: "stop", parts: [ANSWER] });
  });

  it("reads a reply that was not streamed", async () => {
    const message = {
      content: "Looking.",
      tool_calls: ["a", "b"].map((id) => ({ id, function: { name: "tide", arguments: BREST } })),
    };
    const { step } = await mockedModel(provider, [
      { status: 200, body: { choices: [{ message, finish_reason: "tool_calls" }] } },
    ]);
    expect(await step()).toMatchObject({
      parts: [{ text: "Looking." }, { id: "a" }, { id: "b" }],
      quirks: ["not-streamed"],
    });
  });
});

describe("what a compatible server wants back", () => {
  async function replayed(chunks: unknown[]) {
    const { step, mock } = await mockedModel("compatible", [
      { chunks: [...chunks, FIN("tool_calls")] },
      ANSWER,
    ]);
    await step({ messages: answered(await step()) });
    return mock.requests[1]?.body.messages[1];
  }

  it.each(["reasoning_content", "reasoning"])("is its reasoning, as %s", async (field) => {
    const { role, content, tool_calls, ...rest } = await replayed([
      chatDelta({ [field]: "need " }),
      chatDelta({ [field]: "tides" }),
      tide(BREST),
    ]);
    expect(rest).toEqual({ [field]: "need tides" });
  });

  it("is each signed block of reasoning details, whole", async () => {
    const block = { type: "reasoning.text", index: 0 };
    const encrypted = { type: "reasoning.encrypted", data: "opaque", index: 1 };
    const details = [
      { ...block, text: "need " },
      { ...block, text: "tides" },
      { ...block, signature: "s1" },
      encrypted,
    ];
    const message = await replayed([
      ...details.map((detail) => chatDelta({ reasoning_details: [detail] })),
      tide(BREST),
    ]);
    expect(message.reasoning_details).toEqual([
      { ...block, text: "need tides", signature: "s1" },
      encrypted,
    ]);
  });

  it("is a thought signature that came in a chunk of its own, on its call", async () => {
    const extra_content = { google: { thought_signature: "U0lH" } };
    const message = await replayed([tide(BREST), D({ extra_content }), tide(CORK, "b", 1)]);
    expect(message.tool_calls.map((call) => call.extra_content)).toEqual([
      extra_content,
      undefined,
    ]);
  });
});

it("gives the calls that were written, wherever the fragments split", async () => {
  let next: MockReply = {};
  const { step } = await mockedModel("compatible", () => next);
  const call = fc
    .dictionary(fc.string(), fc.jsonValue({ maxDepth: 2 }))
    .map((value) => JSON.stringify(value));
  await fc.assert(
    fc.asyncProperty(
      fc.array(call, { minLength: 1, maxLength: 3 }),
      fc.integer({ min: 1, max: 9 }),
      async (texts, chunkSize) => {
        next = { calls: texts.map((text) => ({ name: "tide", arguments: text })), chunkSize };
        const reply = await step();
        expect(reply.calls.map((part) => part.arguments)).toEqual(texts);
        expect(reply.quirks).toEqual([]);
      },
    ),
    { seed: 7, numRuns: 40 },
  );
});
