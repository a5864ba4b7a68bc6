import { describe, expect, test } from "vitest";
import { anthropicChunks } from "@/test-support/mock-provider/anthropic";
import { callDelta, chatDelta } from "@/test-support/mock-provider/chat";
import { answered, mockedModel, toolNamed } from "@/test-support/model-steps";
import { playTurn } from "@/test-support/play-turn";

const CALL = { calls: [{ name: "tide", arguments: { port: "Brest" } }] };
const ANSWER = { text: "At noon." };
const MARK = { type: "ephemeral" };

async function bodyFor(provider, settings, request = {}) {
  const { step } = await mockedModel(provider, [ANSWER], settings);
  return (await step(request)).sent[0];
}

describe("the reasoning setting", () => {
  // Anthropic's SDK (ThinkingConfigParam, OutputConfig) and its pages on each model.
  const shown = { type: "adaptive", display: "summarized" };
  test.each([
    ["claude-opus-5-5", undefined, shown, undefined],
    ["claude-opus-4-8", undefined, undefined, undefined],
    ["claude-opus-4-7", "xhigh", shown, "xhigh"],
    ["claude-sonnet-4-6", "minimal", shown, "low"],
    ["claude-haiku-4-5-20251001", "low", { type: "enabled", budget_tokens: 2048 }, undefined],
    ["claude-sonnet-4-20250514", "minimal", { type: "enabled", budget_tokens: 1024 }, undefined],
    ["claude-haiku-5-5", "none", { type: "disabled" }, undefined],
    ["claude-sonnet-5-5", "none", { type: "between_tools" }, undefined],
  ])("gives %s, at %s, its own form of thinking", async (id, reasoning, thinking, effort) => {
    const body = await bodyFor("anthropic", { id, reasoning });
    expect([body.thinking, body.output_config?.effort]).toEqual([thinking, effort]);
  });

  // The levels and least budgets of google-model-catalog.ts in @ai-sdk/google 4.
  test.each([
    ["gemini-2.5-flash", "none", { thinkingBudget: 0 }],
    ["gemini-2.5-pro", "none", { thinkingBudget: 128 }],
    ["gemini-2.5-flash", "max", { thinkingBudget: 24_576 }],
    ["gemini-3.5-flash-lite", "none", { thinkingLevel: "minimal" }],
    ["gemini-3.1-pro-preview", "none", { thinkingLevel: "low" }],
    ["gemini-3.8-flash", "minimal", { thinkingLevel: "low" }],
    ["gemini-4-argon", "max", { thinkingLevel: "high" }],
    ["gemini-flash-latest", "medium", { thinkingLevel: "medium" }],
  ])("gives %s, at %s, a level or budget that it takes", async (id, reasoning, expected) => {
    const { generationConfig } = await bodyFor("google", { id, reasoning });
    expect(generationConfig.thinkingConfig).toEqual({ includeThoughts: true, ...expected });
  });

  // OpenAI's SDK, OpenRouter's reasoning guide, Ollama's openai.go and llama.cpp's server README.
  test.each([
    ["openai", { reasoning: { effort: "high" } }],
    ["openai-chat", { reasoning_effort: "high" }],
    ["openrouter", { reasoning: { effort: "high" } }],
    ["ollama", { reasoning_effort: "high" }],
    ["llamacpp", { chat_template_kwargs: { enable_thinking: true, reasoning_effort: "high" } }],
  ])("reaches %s in its own field", async (provider, expected) => {
    expect(await bodyFor(provider, { id: "gpt-5.4", reasoning: "high" })).toMatchObject(expected);
  });

  test("is left out, and said to be, for a model that Ollama 0.24 says cannot think", async () => {
    const refusal = { status: 400, message: '"granite" does not support thinking' };
    const { step } = await mockedModel("ollama", [refusal, ANSWER], { reasoning: "low" });
    const { sent, quirks } = await step();
    expect(sent.map((body) => body.reasoning_effort)).toEqual(["low", undefined]);
    expect(quirks).toEqual(["effort-refused"]);
  });
});

// The rule and the message are OpenAI's, as quoted in BerriAI/litellm#34569.
describe("GPT-5.6 over Chat Completions", () => {
  const message =
    "Function tools with reasoning_effort are not supported for gpt-5.6 in /v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.";
  const script = ({ body }) =>
    body.tools && body.reasoning_effort !== "none" ? { status: 400, message } : CALL;

  test.each([
    ["openai-chat", "gpt-5.6-luna", 1],
    ["compatible", "gpt-6-sol", 1],
    ["compatible", "an-alias", 2],
  ])("works at once as %s:%s", async (provider, id, requests) => {
    const reply = await (await mockedModel(provider, script, { id })).step();
    expect(reply).toMatchObject({ finish: "tool-calls", quirks: ["reasoning-off"] });
    expect(reply.sent).toHaveLength(requests);
  });

  test("never replaces a level that the user chose", async () => {
    const { step } = await mockedModel("openai-chat", script, { id: "gpt-5.6", reasoning: "high" });
    expect((await step()).error.message).toBe(
      `${message} Whetstone's provider \`openai\` uses /v1/responses.`,
    );
  });
});

// OpenAI's SDK: max_tokens "is not compatible with o-series models". The messages are OpenAI's.
test("a reasoning model behind `compatible` gets max_completion_tokens, and no temperature", async () => {
  const refusals = {
    max_tokens:
      "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
    temperature:
      "Unsupported value: 'temperature' does not support 0 with this model. Only the default (1) value is supported.",
  };
  const script = ({ body }) => {
    const message = Object.entries(refusals).find(([field]) => field in body)?.[1];
    return message ? { status: 400, message } : ANSWER;
  };
  const settings = { maxOutputTokens: 99, temperature: 0 };
  const { quirks, sent } = await (await mockedModel("compatible", script, settings)).step();
  expect(quirks).toEqual(["max-tokens-renamed", "temperature-refused"]);
  expect(sent.at(-1).max_completion_tokens).toBe(99);
  expect(await bodyFor("compatible", { id: "o3", ...settings })).not.toHaveProperty("max_tokens");
});

// DeepSeek's message, as quoted in earendil-works/pi#3636.
describe("DeepSeek", () => {
  const message = "The `reasoning_content` in the thinking mode must be passed back to the API.";
  const demanding = (chunks) => (request) => {
    const turns = request.body.messages.filter(({ role }) => role === "assistant");
    if (turns.length === 0) return { chunks };
    return turns.every((turn) => "reasoning_content" in turn) ? ANSWER : { status: 400, message };
  };

  test("gets an empty reasoning_content back", async () => {
    const chunks = [
      chatDelta({ content: null, reasoning_content: "" }),
      callDelta({ index: 0, id: "a", name: "clock", args: "{}" }),
      chatDelta({}, "tool_calls"),
    ];
    const { step } = await mockedModel("compatible", demanding(chunks));
    const { sent, finish } = await step({ messages: answered(await step()) });
    expect([finish, sent.length]).toEqual(["stop", 1]);
  });

  test("gets one for a call that another model made", async () => {
    const { step } = await mockedModel("compatible", demanding([]));
    const parts = [{ type: "call", id: "a", name: "clock", arguments: "{}" }];
    const { finish, quirks } = await step({ messages: answered({ parts }) });
    expect([finish, quirks.at(-1)]).toEqual(["stop", "reasoning-missing"]);
  });
});

describe("Anthropic", () => {
  // Its SDK, on stop_reason: "Discard the response, and don't run its tool calls."
  test("runs no call after schema_enforcement_failed, and counts it as malformed", async () => {
    const use = (id) => [{ type: "tool_use", id, name: "tide", input: { port: 5 } }];
    const chunks = anthropicChunks([use("a"), use("b")], "schema_enforcement_failed");
    const { calls, error, usage } = await (await mockedModel("anthropic", [{ chunks }])).step();
    expect(calls).toMatchObject([
      { name: "tide", rejected: expect.stringContaining("schema_enf") },
    ]);
    expect([error, usage.outputTokens]).toEqual([undefined, 20]);
  });

  // Anthropic's messages, which come as a 400 invalid_request_error.
  test.each([
    [
      "Your credit balance is too low to access the Anthropic API. Please go to Plans & Billing to upgrade or purchase credits.",
      "quota",
    ],
    [
      "You have reached your specified API usage limits. You will regain access on 2027-02-01 at 00:00 UTC.",
      "quota",
    ],
    ["prompt is too long: 210000 tokens > 200000 maximum", "context-length"],
  ])("knows %s", async (message, kind) => {
    const { step } = await mockedModel("anthropic", [{ status: 400, message }]);
    expect((await step()).error).toMatchObject({ kind, retryable: false });
  });
});

// Anthropic's prompt caching guide: a mark caches all before it, and a request may have four.
describe("the prompt cache", () => {
  const marksIn = (body) => JSON.stringify(body).split("cache_control").length - 1;

  test("ends after the system prompt, and after the last message if the talk goes on", async () => {
    const body = await bodyFor("anthropic", {}, { system: "Hi.", repeats: "conversation" });
    expect([body.system[0].cache_control, body.messages[0].content[0].cache_control]).toEqual([
      MARK,
      MARK,
    ]);
    expect(marksIn(body)).toBe(2);
  });

  test("ends after the tools if only they are repeated, and marks no other request", async () => {
    const { step } = await mockedModel("anthropic", [ANSWER, ANSWER]);
    const [marked] = (await step({ repeats: "tools" })).sent;
    expect([marked.tools.at(-1).cache_control, marksIn(marked)]).toEqual([MARK, 1]);
    expect(marksIn((await step()).sent[0])).toBe(0);
  });

  test("leaves room for the tools' own marks", async () => {
    const tools = ["a", "b", "c"].map((name) => ({ ...toolNamed(name), cacheControl: MARK }));
    const request = { tools, system: "Hi.", repeats: "conversation" };
    expect(marksIn(await bodyFor("anthropic", {}, request))).toBe(4);
  });

  test("is marked on OpenRouter for Claude alone", async () => {
    const request = { system: "Hi.", repeats: "conversation" };
    expect(marksIn(await bodyFor("openrouter", { id: "anthropic/claude-sonnet-5" }, request))).toBe(
      2,
    );
    expect(marksIn(await bodyFor("openrouter", { id: "openai/gpt-5.4" }, request))).toBe(0);
  });

  test.each([
    [{}, "conversation"],
    [{ firstStep: true }, "tools"],
    [{ firstStep: true, offer: ["a"] }, undefined],
  ])(
    "is written in a run with the options %j only for what will be read",
    async (options, repeats) => {
      const play = { tools: { a: {}, b: {} }, replies: ["Hi."], options: { seed: 1, ...options } };
      expect((await playTurn(play)).requests[0].repeats).toBe(repeats);
    },
  );

  // Anthropic's price list for Haiku 4.5: $0.10 to read, $1.25 for five minutes, $2 for an hour.
  test("is priced by reads, and by how long writes are kept", async () => {
    const chunks = anthropicChunks([[{ type: "text", text: "Hi." }]], "end_turn", {
      input: 0,
      output: 0,
    });
    Object.assign(chunks[0].message.usage, {
      cache_read_input_tokens: 10_000,
      cache_creation_input_tokens: 3000,
      cache_creation: { ephemeral_5m_input_tokens: 2000, ephemeral_1h_input_tokens: 1000 },
    });
    const { step } = await mockedModel("anthropic", [{ chunks }], { id: "claude-haiku-4-5" });
    expect((await step()).usage.costUsd).toBeCloseTo(0.001 + 0.0025 + 0.002, 8);
  });
});
