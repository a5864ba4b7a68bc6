import { calcPrice } from "@pydantic/genai-prices";
import { expect, it } from "vitest";
import { anthropicChunks } from "@/test-support/mock-provider/anthropic";
import { chatDelta } from "@/test-support/mock-provider/chat";
import { mockedModel } from "@/test-support/model-steps";
import { priceOf, usageOf } from "./usage";

const REPLY = { text: "At noon.", usage: { input: 1_000, output: 100 } };

it("prices a known model from the table", async () => {
  const { step } = await mockedModel("openai", [REPLY], { id: "gpt-4o-2024-08-06" });
  expect((await step()).usage.costUsd).toBeCloseTo((1_000 * 2.5 + 100 * 10) / 1e6, 9);
});

it.each([
  ["openai", "no-such-model"],
  ["ollama", "gpt-4o"],
  ["compatible", "gpt-4o"],
] as const)("has no price for %s:%s", async (provider, id) => {
  const { step } = await mockedModel(provider, [REPLY], { id });
  expect((await step()).usage).toStrictEqual({ inputTokens: 1_000, outputTokens: 100 });
});

it("prices a compatible host by its address, never by the model's name", async () => {
  const reported = { input: 1_000, output: 100 };
  const at = (baseUrl: string) =>
    usageOf(reported, { provider: "compatible", id: "deepseek-chat", baseUrl });
  expect((await at("https://api.deepseek.com/v1")).costUsd).toBeGreaterThan(0);
  expect((await at("https://example.test/v1")).costUsd).toBeUndefined();
});

it("counts Anthropic's cached tokens as input, at their own price", async () => {
  const [, ...rest] = anthropicChunks([], "end_turn");
  const usage = { input_tokens: 10, cache_read_input_tokens: 900, cache_creation_input_tokens: 90 };
  const id = "claude-sonnet-4-5";
  const { step } = await mockedModel(
    "anthropic",
    [{ chunks: [{ type: "message_start", message: { usage } }, ...rest] }],
    { id },
  );
  const tokens = {
    input_tokens: 1_000,
    cache_read_tokens: 900,
    cache_write_tokens: 90,
    output_tokens: 20,
  };
  expect((await step()).usage).toEqual({
    inputTokens: 1_000,
    cachedTokens: 900,
    cacheWriteTokens: 90,
    outputTokens: 20,
    costUsd: calcPrice(tokens, id)?.total_price,
  });
});

it("takes OpenRouter's own figure, and leaves out what was not reported", async () => {
  const end = chatDelta({ content: "Hi" }, "stop");
  const usage = { prompt_tokens: 5, completion_tokens: 1, cost: 0.25 };
  const { step } = await mockedModel("openrouter", [
    { chunks: [end, { choices: [], usage }] },
    { chunks: [end] },
  ]);
  expect((await step()).usage.costUsd).toBe(0.25);
  expect((await step()).usage).toStrictEqual({});
});

it("prices a release of a listed model, but no other model whose id starts alike", async () => {
  const isPriced = async (provider, id) =>
    (await priceOf({ input_tokens: 1 }, { provider, id })) !== undefined;
  expect(await isPriced("anthropic", "claude-sonnet-4-20250514")).toBe(true);
  expect(await isPriced("anthropic", "claude-sonnet-4-5-20250929")).toBe(true);
  expect(await isPriced("google", "gemini-2.5-pro-preview-05-06")).toBe(true);
  expect(await isPriced("anthropic", "claude-sonnet-4-5-max")).toBe(false);
  expect(await isPriced("anthropic", "claude-opus-4-10")).toBe(false);
  expect(await isPriced("google", "gemini-2.5-pro-ultra")).toBe(false);
});

it.each(["compatible", "openai"] as const)("uses a given price for %s", async (provider) => {
  const price = { input: 1, output: 20 };
  const { step } = await mockedModel(provider, [REPLY], { id: "gpt-4o", price });
  expect((await step()).usage.costUsd).toBeCloseTo(0.003, 9);
});
