import { describe, expect, it } from "vitest";
import { noDatasets, readDataset } from "@/test-support/datasets";
import { anthropicChunks } from "@/test-support/mock-provider/anthropic";
import { geminiChunk } from "@/test-support/mock-provider/gemini";
import { answered, mockedModel } from "@/test-support/model-steps";

const BREST = { name: "tide", arguments: { port: "Brest" } };
const ANSWER = { text: "At noon." };

describe("Anthropic", () => {
  it("gets its thinking blocks back in order, the empty and the redacted too", async () => {
    const blocks = [
      { type: "thinking", thinking: "First.", signature: "s1" },
      { type: "tool_use", id: "a", name: "clock", input: {} },
      { type: "thinking", thinking: "", signature: "s2" },
      { type: "redacted_thinking", data: "opaque" },
      { type: "tool_use", id: "b", name: "clock", input: {} },
    ];
    const chunks = anthropicChunks(
      blocks.map((block) =>
        block.signature
          ? [
              { type: "thinking", thinking: "" },
              { type: "thinking_delta", thinking: block.thinking },
              { type: "signature_delta", signature: block.signature },
            ]
          : [block],
      ),
      "tool_use",
    );
    const { step, mock } = await mockedModel("anthropic", [{ chunks }, ANSWER]);
    await step({ messages: answered(await step()) });
    expect(mock.requests[1].body.messages[1].content).toEqual(blocks);
  });

  it("is told to drop thinking whose prefix changed, and only asked once", async () => {
    const { step, mock } = await mockedModel("anthropic", [
      { reasoning: "Hm.", calls: [BREST] },
      ANSWER,
      ANSWER,
    ]);
    const edited = { system: "An edited prompt.", messages: answered(await step()) };
    const reply = await step(edited);
    expect(reply).toMatchObject({ finish: "stop", quirks: ["thinking-prefix-changed"] });
    expect(reply.sent).toHaveLength(2);
    expect(mock.requests[2].headers["anthropic-beta"]).toContain("thinking-binding-controls");
    expect((await step(edited)).sent).toHaveLength(1);
  });

  it.each([0, 4])("fails on an error event after %i chunks", async (count) => {
    const half = anthropicChunks(
      [
        [
          { type: "tool_use", id: "a", name: "tide", input: {} },
          { type: "input_json_delta", partial_json: "{" },
          { type: "input_json_delta", partial_json: '"po' },
        ],
      ],
      "tool_use",
    ).slice(0, count);
    const { step } = await mockedModel("anthropic", [
      { chunks: [...half, { type: "error", error: { type: "overloaded_error" } }] },
    ]);
    const reply = await step();
    expect(reply).toMatchObject({
      error: { kind: "overloaded", retryable: true },
      quirks: ["error-in-stream"],
    });
    expect(reply.calls.map((call) => call.arguments)).toEqual(count ? ['{"po'] : []);
  });
});

describe("OpenAI Responses", () => {
  it("stores nothing, and gets back the finished reasoning item and the phase", async () => {
    const { step, mock } = await mockedModel(
      "openai",
      [{ reasoning: "Hm.", text: "Looking.", calls: [BREST] }, ANSWER],
      { id: "gpt-5" },
    );
    await step({ messages: answered(await step()) });
    expect(mock.requests[1].body).toMatchObject({
      store: false,
      include: ["reasoning.encrypted_content"],
    });
    expect(mock.requests[1].body.input.slice(1, 3)).toMatchObject([
      { type: "reasoning", encrypted_content: expect.stringMatching(/^encrypted_/) },
      { role: "assistant", phase: "commentary" },
    ]);
  });

  it("leaves out a reasoning item that has no encrypted content", async () => {
    const { step } = await mockedModel("openai", [{ reasoning: "Hm.", calls: [BREST] }, ANSWER]);
    const reply = await step();
    reply.parts[0].providerState.state = { openai: { itemId: "rs_1" } };
    expect(await step({ messages: answered(reply) })).toMatchObject({ finish: "stop", quirks: [] });
  });

  it.each([
    {
      type: "error",
      sequence_number: 1,
      error: { type: "insufficient_quota", code: "insufficient_quota", message: "Pay up." },
    },
    {
      type: "response.failed",
      sequence_number: 1,
      response: { error: { code: "insufficient_quota", message: "Pay up." } },
    },
  ])("does not retry a spent quota reported by $type", async (chunk) => {
    const { step } = await mockedModel("openai", [{ chunks: [chunk] }]);
    expect((await step()).error).toMatchObject({
      kind: "quota",
      retryable: false,
      message: "Pay up.",
    });
  });

  it("reads a server that numbers no output, as llama.cpp does", async () => {
    const items = ["a", "b"].map((call_id) => ({ type: "function_call", call_id, name: "tide" }));
    const textOf = (id: string) => `{"port":"${id}"}`;
    const chunks = [
      { type: "response.created", response: { id: "resp" } },
      ...items.flatMap((item) => [
        { type: "response.output_item.added", item: { ...item, arguments: "" } },
        {
          type: "response.function_call_arguments.delta",
          item_id: item.call_id,
          delta: textOf(item.call_id),
        },
      ]),
      ...items.map((item) => ({
        type: "response.output_item.done",
        item: { ...item, status: "completed", arguments: textOf(item.call_id) },
      })),
      { type: "response.completed", response: { usage: { input_tokens: 9, output_tokens: 9 } } },
    ];
    const { step } = await mockedModel("openai", [{ chunks }]);
    expect(await step()).toMatchObject({
      finish: "tool-calls",
      calls: ["a", "b"].map((id) => ({ id, arguments: textOf(id) })),
      quirks: ["missing-index"],
    });
  });

  it("quotes a chunk that it cannot read, and does not ask again", async () => {
    const chunk = { type: "response.output_text.delta", delta: 7 };
    const { step } = await mockedModel("openai", [{ chunks: [chunk] }]);
    expect((await step()).error).toMatchObject({
      retryable: false,
      message: expect.stringContaining(JSON.stringify(chunk)),
    });
  });

  it("says when the model takes no temperature", async () => {
    const { step } = await mockedModel("openai", [ANSWER], { id: "o3", temperature: 0 });
    expect((await step()).quirks).toEqual(["setting-ignored"]);
  });
});

describe("Gemini", () => {
  it("gets its signature back on the first call, and all results in one turn", async () => {
    const { step, mock } = await mockedModel(
      "google",
      [{ calls: [BREST, { name: "clock" }] }, ANSWER],
      { id: "gemini-3-pro" },
    );
    await step({ messages: answered(await step()) });
    const [, calls, results] = mock.requests[1].body.contents;
    expect(calls.parts.map((part) => part.thoughtSignature)).toEqual(["signature_1", undefined]);
    expect(results.parts.map((part) => part.functionResponse.name)).toEqual(["tide", "clock"]);
  });

  it("gives a rejected call when it withholds a malformed one", async () => {
    const { step } = await mockedModel("google", [{ calls: [{ name: "tide", arguments: "{" }] }]);
    expect(await step()).toMatchObject({
      calls: [{ rejected: "MALFORMED_FUNCTION_CALL" }],
      quirks: ["call-withheld"],
    });
  });

  it("never completes streamed arguments that the cap cut short", async () => {
    const partialArgs = [{ jsonPath: "$.port", stringValue: "Br", willContinue: true }];
    const chunks = [
      geminiChunk([{ functionCall: { name: "tide", willContinue: true } }]),
      geminiChunk([{ functionCall: { partialArgs, willContinue: true } }], "MAX_TOKENS"),
    ];
    const { step } = await mockedModel("google", [{ chunks }]);
    expect((await step()).calls).toMatchObject([{ arguments: '{"port":"Br', truncated: true }]);
  });

  it("builds streamed arguments with any parameter name, and with empty values", async () => {
    const partialArgs = [
      { jsonPath: "$.__proto__.port", stringValue: "Brest" },
      { jsonPath: "$['a.b'][999999999]", numberValue: 0 },
      { jsonPath: "$.days[]" },
      { jsonPath: "$.note", nullValue: null },
    ];
    const chunks = [geminiChunk([{ functionCall: { name: "tide", partialArgs } }], "STOP")];
    const { step } = await mockedModel("google", [{ chunks }]);
    expect((await step()).calls).toMatchObject([
      { arguments: '{"__proto__":{"port":"Brest"},"a.b":[0],"days":[],"note":null}' },
    ]);
  });

  it("asks for the rest of a paused reply, and adds up the tokens", async () => {
    const half = (text, ending) => ({
      chunks: [
        {
          candidates: [{ content: { parts: [{ text }] }, ...ending }],
          usageMetadata: { promptTokenCount: 10, candidatesTokenCount: 3 },
        },
      ],
    });
    const { step, mock } = await mockedModel("google", [
      half("At ", { finishReason: "CONTINUATION", continuationToken: "more" }),
      half("noon.", { finishReason: "STOP" }),
    ]);
    const reply = await step();
    expect(mock.requests.map(({ body }) => body.continuationToken)).toEqual([undefined, "more"]);
    expect(reply).toMatchObject({
      finish: "stop",
      parts: [{ text: "At noon." }],
      usage: { inputTokens: 20, outputTokens: 6 },
    });
  });

  it("reports a blocked prompt as filtered", async () => {
    const chunks = [{ promptFeedback: { blockReason: "OTHER" } }];
    const { step } = await mockedModel("google", [{ chunks }]);
    expect(await step()).toMatchObject({ finish: "content-filter", rawFinish: "OTHER" });
  });

  it("classifies an error inside the stream", async () => {
    const chunks = [
      geminiChunk([{ text: "High" }]),
      { error: { code: 503, status: "UNAVAILABLE", message: "Busy." } },
    ];
    const { step } = await mockedModel("google", [{ chunks }]);
    expect(await step()).toMatchObject({
      parts: [{ text: "High" }],
      error: { kind: "overloaded", message: "Busy." },
    });
  });
});

it.each([
  [
    "anthropic",
    {
      type: "message",
      content: [
        { type: "text", text: "Looking." },
        { type: "tool_use", id: "a", name: "tide", input: { port: "Brest" } },
      ],
      stop_reason: "tool_use",
    },
  ],
  [
    "openai",
    {
      object: "response",
      output: [
        { type: "message", id: "m", content: [{ type: "output_text", text: "Looking." }] },
        { type: "function_call", call_id: "a", name: "tide", arguments: '{"port":"Brest"}' },
      ],
    },
  ],
])("%s: reads a reply that is not streamed", async (provider, reply) => {
  const body = { ...reply, usage: { input_tokens: 9, output_tokens: 4 } };
  const { step } = await mockedModel(provider, [{ status: 200, body }]);
  expect(await step()).toMatchObject({
    finish: "tool-calls",
    parts: [{ text: "Looking." }, { id: "a", name: "tide", arguments: '{"port":"Brest"}' }],
    usage: { inputTokens: 9, outputTokens: 4 },
    quirks: ["not-streamed"],
  });
});

it("gives llama.cpp a named tool alone, as required", async () => {
  const { step, mock } = await mockedModel("llamacpp", [{ calls: [{ name: "clock" }] }]);
  expect((await step({ toolChoice: { toolId: "clock" } })).quirks).toEqual([
    "named-choice-emulated",
  ]);
  expect(mock.requests[0]).toMatchObject({ tools: ["clock"], body: { tool_choice: "required" } });
});

it.each([
  [
    "anthropic",
    "forced-choice-refused",
    "Thinking may not be enabled when tool_choice forces tool use.",
    /tool_choice/,
  ],
  [
    "openai",
    "reasoning-hidden",
    "Your organization must be verified to generate reasoning summaries.",
    /"summary":"auto"/,
  ],
  [
    "google",
    "reasoning-hidden",
    "Unable to submit request because thinking is not supported by this model.",
    /includeThoughts/,
  ],
  ["openai", "reasoning-refused", "The encrypted content could not be verified.", /"encrypted_\d/],
  [
    "compatible",
    "usage-refused",
    "stream_options: Extra inputs are not permitted",
    /stream_options/,
  ],
  [
    "compatible",
    "signature-missing",
    "Function call is missing a thought_signature in functionCall parts.",
    /^(?!.*skip_thought)/,
  ],
] as const)("%s: gets past %s", async (provider, quirk, message, cause) => {
  const script = [{ reasoning: "Hm.", calls: [BREST] }, { status: 400, message }, ANSWER];
  const { step } = await mockedModel(provider, script, { id: "gpt-5" });
  const reply = await step({ toolChoice: "required", messages: answered(await step()) });
  expect(reply).toMatchObject({ finish: "stop", quirks: [quirk] });
  expect(reply.sent.map((body) => cause.test(JSON.stringify(body)))).toEqual([true, false]);
});

it("does not blame a forced choice when there was none", async () => {
  const message = '"auto" tool choice requires --enable-auto-tool-choice';
  const { step } = await mockedModel("compatible", () => ({ status: 400, message }));
  expect(await step()).toMatchObject({ error: { message }, quirks: [], sent: { length: 1 } });
});

it("keeps apart the steps that share a model at once", async () => {
  const { step } = await mockedModel("compatible", ({ prompt }) => ({
    text: prompt,
    chunkDelayMs: 2,
  }));
  const texts = ["first question", "second question", "third question"];
  const replies = await Promise.all(
    texts.map((text) => step({ messages: [{ role: "user", text }] })),
  );
  expect(replies.map(({ parts }) => parts)).toEqual(texts.map((text) => [{ type: "text", text }]));
});

it("gives up when a remedy does not help", async () => {
  const { step } = await mockedModel("compatible", () => ({
    status: 400,
    message: "Bad stream_options.",
  }));
  expect(await step()).toMatchObject({ error: { kind: "bad-request" }, sent: { length: 2 } });
});

describe.skipIf(noDatasets)("recorded streams", () => {
  const PROVIDERS_OF = {
    "openai-chat": ["compatible", "openai-chat"],
    "openai-responses": ["openai"],
    anthropic: ["anthropic"],
    gemini: ["google"],
  };
  const recordings = noDatasets ? [] : JSON.parse(readDataset("streams/expected.json"));
  const cases = recordings.flatMap((recording) =>
    (PROVIDERS_OF[recording.format] ?? []).map((provider) => ({ ...recording, provider })),
  );

  it.each(cases)("$file through $provider", async ({ file, provider, calls }) => {
    const text = readDataset(`streams/${file}`);
    const script = file.endsWith(".sse")
      ? [{ status: 200, body: text, headers: { "content-type": "text/event-stream" } }]
      : text
          .split(/^(?=\{"type":"response\.created")/m)
          .map((lines) => ({ chunks: lines.trim().split("\n") }));
    const { step } = await mockedModel(provider, script);
    const got = [];
    for (const _ of script) {
      const reply = await step();
      expect(reply.error).toBeUndefined();
      got.push(
        ...reply.calls.map(({ id, name, arguments: written }) => ({
          id,
          name,
          arguments: JSON.parse(written || "{}"),
        })),
      );
    }
    expect(got).toEqual(calls.map((call) => ({ ...call, id: call.id ?? expect.any(String) })));
  });
});
