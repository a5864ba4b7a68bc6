import { describe, expect, it, onTestFinished, vi } from "vitest";
import type { ModelSettings, Provider } from "@/lib/domain/model";
import { type MockReply, startMockProvider } from "@/test-support/mock-provider";
import { mockedModel, QUESTION, stepper } from "@/test-support/model-steps";
import { createModel } from "../create-model";
import { listModels } from "../list-models";

const limited = (error: object, headers = {}): MockReply => ({
  status: 429,
  body: { error },
  headers,
});
const geminiQuota = (quota: object) =>
  limited({ details: [{ violations: [quota] }, { retryDelay: "1.5s" }] });

describe("a provider's error", () => {
  it.each<[string, Provider, MockReply, object]>([
    [
      "a rate limit",
      "openai",
      { status: 429, headers: { "retry-after": "2" } },
      { kind: "rate-limit", retryable: true, retryAfterMs: 2000 },
    ],
    [
      "a wait in milliseconds",
      "openai",
      { status: 429, headers: { "retry-after": "2", "retry-after-ms": "1200" } },
      { retryAfterMs: 1200 },
    ],
    [
      "a wait until a past date",
      "compatible",
      { status: 503, headers: { "retry-after": new Date(0).toUTCString() } },
      { kind: "overloaded", retryAfterMs: 0 },
    ],
    [
      "a wait of a day",
      "openai",
      { status: 429, headers: { "retry-after": "90000" } },
      { retryable: false, message: expect.stringMatching(/Try again after .+ GMT/) },
    ],
    [
      "a spent quota",
      "openai",
      limited({ code: "insufficient_quota" }),
      { kind: "quota", retryable: false },
    ],
    [
      "a quota in words alone",
      "compatible",
      limited({ message: "insufficient quota" }),
      { kind: "rate-limit", retryable: true },
    ],
    [
      "a monthly cap",
      "anthropic",
      limited({
        type: "rate_limit_error",
        details: { error_code: "enforced_spend_limit_reached" },
      }),
      { kind: "quota", retryable: false },
    ],
    ["no credit", "openrouter", { status: 402 }, { kind: "quota", retryable: false }],
    [
      "an overload",
      "anthropic",
      { status: 529, message: "Overloaded" },
      { kind: "overloaded", retryable: true, message: "Overloaded" },
    ],
    [
      "a quota for each minute",
      "google",
      geminiQuota({ quotaId: "RequestsPerMinute" }),
      { kind: "rate-limit", retryable: true, retryAfterMs: 1500 },
    ],
    [
      "a quota for each day",
      "google",
      geminiQuota({ quotaId: "RequestsPerDayPerProject" }),
      { kind: "quota", retryable: false },
    ],
    [
      "a quota of zero",
      "google",
      geminiQuota({ quotaValue: "0" }),
      { kind: "quota", retryable: false },
    ],
    [
      "a bad key sent as 400",
      "google",
      { status: 400, body: { error: { details: [{ reason: "API_KEY_INVALID" }] } } },
      { kind: "auth" },
    ],
    ["a request timeout", "compatible", { status: 408 }, { retryable: true }],
    ["a missing feature", "llamacpp", { status: 501 }, { retryable: false }],
    [
      "a 500 marked final",
      "openai",
      { status: 500, headers: { "x-should-retry": "false" } },
      { retryable: false },
    ],
    [
      "a missing model",
      "ollama",
      { status: 404, body: { error: "model 'x' not found" } },
      { kind: "not-found", message: "model 'x' not found" },
    ],
    [
      "a gateway's page",
      "compatible",
      { status: 502, body: "<h1>Oops</h1>", headers: { "content-type": "text/html" } },
      { retryable: true, message: "The server answered 502" },
    ],
    [
      "a web page",
      "anthropic",
      { status: 200, body: "<p>", headers: { "content-type": "text/html" } },
      { retryable: false, message: expect.stringContaining("is a web page") },
    ],
    [
      "an error sent as 200",
      "lmstudio",
      { status: 200, body: { error: "Unexpected endpoint." } },
      { message: "Unexpected endpoint." },
    ],
    [
      "a redirect",
      "compatible",
      { status: 307, headers: { location: "/v2" } },
      { retryable: false, message: expect.stringContaining("redirects to /v2") },
    ],
  ])("%s (%s)", async (_case, provider, reply, expected) => {
    const { step, mock } = await mockedModel(provider, [reply]);
    expect((await step()).error).toMatchObject(expected);
    expect(mock.requests).toHaveLength(1);
  });
});

describe("a connection", () => {
  it("names the address that is down, and what to check", async () => {
    const mock = await startMockProvider([]);
    await mock.close();
    const { error } = await stepper(mock.settings("ollama"))();
    expect(error).toMatchObject({ kind: "network", retryable: true });
    for (const words of [mock.url, "ECONNREFUSED", "ollama serve"])
      expect(error?.message).toContain(words);
  });

  it("points at the base URL when the path is wrong, and at the key when there is none", async () => {
    const { mock } = await mockedModel("compatible", [], {}, { apiKey: "some-key" });
    const bare = await stepper(
      mock.settings("compatible", { baseUrl: mock.url.replace("/v1", "") }),
    )();
    expect(bare.error?.message).toContain("usually ends in /v1");
    expect((await stepper(mock.settings())()).error?.message).toContain(
      "There is no key for http://127.0.0.1:",
    );
  });

  it.each<[Partial<ModelSettings>, string | undefined, string]>([
    [{ provider: "openai" }, undefined, "set OPENAI_API_KEY"],
    [{ provider: "openai" }, "two\nlines", "not valid in a key"],
    [{ provider: "ollama", id: " " }, undefined, "No model is chosen"],
    [{}, undefined, "needs a base URL"],
    [{ baseUrl: "ftp://example.test" }, undefined, "not an http or https address"],
    [{ baseUrl: "https://me:pass@example.test/v1" }, "a-key", "Remove one of them"],
    [{ baseUrl: `https://example.test/\${TOKEN}/v1` }, undefined, "`TOKEN`, which is not set"],
  ])("sends nothing for %j", async (settings, apiKey, words) => {
    const fetch = vi.fn();
    const { error } = await createModel(
      { provider: "compatible", id: "m", ...settings },
      { apiKey, fetch },
    ).step({
      system: "",
      messages: [QUESTION],
      tools: [],
      toolChoice: "auto",
      signal: new AbortController().signal,
      onRequest() {},
      onDelta() {},
    });
    expect(error).toMatchObject({ retryable: false, message: expect.stringContaining(words) });
    expect(fetch).not.toHaveBeenCalled();
  });
});

it.each(["compatible", "openai", "anthropic", "google"] as const)(
  "lists the models of %s",
  async (provider) => {
    const mock = await startMockProvider([], { apiKey: "right-key", models: ["m-10", "m-9"] });
    onTestFinished(mock.close);
    const settings = mock.settings(provider);
    expect(await listModels(settings, { apiKey: "right-key", fetch })).toEqual(["m-9", "m-10"]);
    await expect(listModels(settings, { apiKey: "wrong-key", fetch })).rejects.toThrow(
      "[key hidden]",
    );
  },
);
