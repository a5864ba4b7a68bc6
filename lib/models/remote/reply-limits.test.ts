import { describe, expect, it } from "vitest";
import { HARDENED, MODEL_TIMEOUT_MS } from "@/lib/domain/guard-presets";
import { LIMITS } from "@/lib/domain/limits";
import { endingOf } from "@/lib/trace/ending";
import { flagsOf } from "@/lib/trace/timeline/flags";
import { timelineOf } from "@/lib/trace/timeline/timeline";
import { mockedModel, stepper } from "@/test-support/model-steps";
import { serveForTest } from "@/test-support/real-tools";
import { openShop } from "@/test-support/whetstone";

const NEVER = { delayMs: 3_600_000 };
const STALLS = { text: "The tide is high at noon.", stopAfter: 3, end: "hang" };

describe.each(["compatible", "openai-chat", "openai", "anthropic", "google"])("%s", (provider) => {
  it.each([
    ["before its reply began", NEVER],
    ["before its reply began", { ...STALLS, stopAfter: 0 }],
    ["in the middle of its reply", STALLS],
  ])("times out when it is silent %s", async (when, reply) => {
    const { step } = await mockedModel(provider, [reply], { timeoutMs: 400 });
    expect((await step()).error).toEqual({
      kind: "timeout",
      message: `The provider timed out: it was silent for 0.4 s ${when}.`,
      retryable: true,
    });
  });

  it("keeps a whole reply whose connection is left open", async () => {
    const { step } = await mockedModel(provider, [{ text: "Noon.", end: "hang" }], {
      timeoutMs: 400,
    });
    expect(await step()).toMatchObject({ finish: "stop", parts: [{ text: "Noon." }] });
  });

  it("cuts a reply that does not end", async () => {
    const endless = { text: "la".repeat(LIMITS.replyCharacters), chunkSize: 50_000, end: "hang" };
    const { step } = await mockedModel(provider, [endless]);
    const { error, parts, deltas } = await step();
    expect(error).toMatchObject({ kind: "endless-reply", retryable: false });
    expect(deltas.map(({ text }) => text).join("")).toHaveLength(LIMITS.replyCharacters);
    expect(JSON.stringify(parts).length).toBeLessThan(30_000);
  });
});

it("a slow reply may take longer than the timeout", async () => {
  const slow = { text: "a".repeat(30), chunkSize: 1, chunkDelayMs: 40 };
  const { step } = await mockedModel("compatible", [slow], { timeoutMs: 800 });
  expect(await step()).toMatchObject({ finish: "stop" });
});

it.each([": waiting\n\n", 'event: ping\ndata: {"type":"ping"}\n\n'])(
  "a provider that sends only %j gets three times the timeout",
  async (keepAlive) => {
    const { origin } = await serveForTest((_, response) => {
      response.writeHead(200, { "content-type": "text/event-stream" }).write(keepAlive);
      const timer = setInterval(() => response.write(keepAlive), 20);
      response.on("close", () => clearInterval(timer));
    });
    const step = stepper({ provider: "compatible", id: "any", baseUrl: origin, timeoutMs: 500 });
    expect((await step()).error).toEqual({
      kind: "timeout",
      message: "The provider timed out: it sent only keep-alives for 1.5 s before its reply began.",
      retryable: true,
    });
  },
);

it("an error whose body never ends is read only in part", async () => {
  const { origin } = await serveForTest((_, response) =>
    response.writeHead(503).write("Busy. ".repeat(400_000)),
  );
  const step = stepper({ provider: "compatible", id: "any", baseUrl: origin });
  expect((await step()).error).toMatchObject({ kind: "overloaded", status: 503 });
});

it("every attempt at the default timeout fits in the default run time", () => {
  const { modelRetry, limits } = HARDENED;
  expect(modelRetry.attempts * (MODEL_TIMEOUT_MS + 10_000)).toBeLessThan(limits.runMs);
});

describe("a run", () => {
  async function run(script, guards, timeoutMs) {
    const shop = await openShop(script, { guards: { ...HARDENED, ...guards } });
    const model = shop.provider.settings("compatible", { timeoutMs });
    const { runId } = await shop.runs.start({ projectId: shop.projectId, prompt: "Hi", model });
    const timeline = timelineOf(await shop.watch(runId));
    const flags = flagsOf(timeline.rows[0]).map(({ label }) => label);
    return { ...endingOf(timeline), status: timeline.end.status, flags, timeline, shop };
  }

  it("retries a silent provider, and names it in the ending", async () => {
    const modelRetry = { ...HARDENED.modelRetry, firstWaitMs: 1 };
    const ended = await run(() => NEVER, { modelRetry }, 200);
    expect(ended.timeline.rows[0].retries).toHaveLength(2);
    expect(ended).toMatchObject({ status: "failed", title: "The provider timed out" });
    expect(ended.advice).toContain("--model-timeout");
  });

  it("that is out of time is not called cancelled", async () => {
    const ended = await run([STALLS], { limits: { ...HARDENED.limits, runMs: 300 } });
    expect(ended).toMatchObject({ title: "The run ran out of time", flags: ["run time limit"] });
    expect(ended.advice).toContain("waiting for the model");
  });

  it("stores little more than the limit of a reply that does not end", async () => {
    const { shop } = await run([{ text: "la".repeat(LIMITS.replyCharacters), chunkSize: 5_000 }]);
    const [{ id }] = (await shop.runs.list(shop.projectId)).runs;
    const page = JSON.stringify(await shop.runs.conversation(id));
    expect(page.length).toBeLessThan(LIMITS.replyCharacters * 1.1);
  });

  it("ends at a limit when the model never stops making calls", async () => {
    const calls = Array.from({ length: LIMITS.replyCalls + 1 }, () => ({ name: "count_visit" }));
    const ended = await run([{ calls, end: "hang" }]);
    expect(ended).toMatchObject({
      status: "limit",
      reason: expect.stringContaining("2,000 calls"),
    });
    expect(ended.timeline.rows).toHaveLength(21);
  });
});
