import { APICallError } from "ai";
import OpenAI from "openai";
import { describe, expect, onTestFinished, test } from "vitest";
import type { Fault } from "@/lib/domain/fault";
import { askAgent, FORMATS } from "@/test-support/live-agent";
import { startMockProvider } from "@/test-support/mock-provider";
import { openRecorder } from "@/test-support/recorder";
import { createFaultInjector } from "./faults";

/** A model that looks the order up `lookups` times, and then answers. */
async function open(fault: Partial<Fault> & Pick<Fault, "kind">, { lookups = 1, seed = 1 } = {}) {
  const provider = await startMockProvider(({ results }) =>
    results.length < lookups
      ? { calls: [{ name: "lookup", arguments: { id: `${results.length}` } }] }
      : { text: "It has shipped." },
  );
  onTestFinished(provider.close);
  const injector = createFaultInjector([{ rate: 1, atMost: 1, ...fault }], seed);
  const recorder = await openRecorder(provider.url, { middlewares: () => injector });
  async function notices() {
    const events = (await recorder.finish()).flatMap((run) => run.events);
    return events.flatMap((event) =>
      event.type === "notice"
        ? `${event.from} ${event.kind}${event.callId ? " on the call" : ""}`
        : [],
    );
  }
  return { ...recorder, provider, notices };
}

describe.each(FORMATS)("%s", (format) => {
  test("a 429 comes in the provider's own shape, and the model is not asked", async () => {
    const { url, provider, notices } = await open({ kind: "model-429" });
    const { errors } = await askAgent(format, url);
    expect(APICallError.isInstance(errors[0])).toBe(true);
    // The SDK gives this message only if the body fits its schema of that provider's errors.
    expect(errors[0]).toMatchObject({
      statusCode: 429,
      message: "Injected: a rate limit. The model was not asked.",
      responseHeaders: { "retry-after": "1" },
    });
    expect(provider.requests).toEqual([]);
    expect(await notices()).toEqual(["fault model-429"]);
  });

  test("a cut stream breaks the connection", async () => {
    const { url, notices } = await open({ kind: "cut-stream" }, { lookups: 0 });
    expect((await askAgent(format, url)).errors).not.toEqual([]);
    expect(await notices()).toContain("fault cut-stream");
  });

  test("a failed result stays failed in the history, and later results are left alone", async () => {
    const { url, provider, notices } = await open({ kind: "tool-500" }, { lookups: 2 });
    expect((await askAgent(format, url)).ran).toHaveLength(2);
    const { text, refusal } = provider.requests[2];
    expect(refusal).toBeUndefined();
    expect(text.match(/Error 500|shipped/g)).toEqual(["Error 500", "shipped"]);
    expect(await notices()).toContain("fault tool-500 on the call");
  });

  test("broken JSON reaches the agent where the API can carry it, and is reported where not", async () => {
    const { url, notices } = await open({ kind: "broken-json" });
    const { ran, errors } = await askAgent(format, url);
    if (format === "gemini") {
      expect(ran).toHaveLength(1);
      expect(await notices()).toEqual(["user fault-not-injected"]);
    } else {
      expect(ran).toEqual([]);
      expect(String(errors[0])).toContain('{"id":"0",}');
      expect(await notices()).toContain("fault broken-json on the call");
    }
  });

  test("an argument of the wrong type reaches the tool", async () => {
    const { url } = await open({ kind: "wrong-types" });
    expect((await askAgent(format, url)).ran).toEqual([["lookup", { id: { value: "0" } }]]);
  });
});

test("the openai package retries after a 500, and each new turn gets the fault again", async () => {
  const { url, finish } = await open({ kind: "model-500" }, { lookups: 0 });
  const client = new OpenAI({ baseURL: url, apiKey: "sk-agent" });
  for (const _turn of [1, 2]) {
    const messages = [{ role: "user" as const, content: "Hi" }];
    const stream = client.chat.completions.stream({ model: "gpt-4.1", messages });
    expect(await stream.finalContent()).toBe("It has shipped.");
  }
  const runs = await finish();
  expect(runs.map(({ status }) => status)).toEqual(["completed", "completed"]);
  for (const { events } of runs) {
    expect(events.filter(({ type }) => type === "step-retry")).toMatchObject([
      { error: { status: 500 } },
    ]);
  }
});

test("half of a result is dropped only for the tool that the fault names", async () => {
  const named = await open({ kind: "partial-result", toolId: "lookup" });
  const other = await open({ kind: "partial-result", toolId: "refund" });
  for (const { url } of [named, other]) await askAgent("chat", url);
  expect(named.provider.requests[1].results).toEqual(['{"status":"shipped"}']);
  expect(other.provider.requests[1].results).toEqual(['{"status":"shipped","carrier":"Post"}']);
});

test("the same seed picks the same calls", async () => {
  const { url, provider } = await open(
    { kind: "empty-result", rate: 0.5, atMost: undefined },
    { lookups: 3, seed: 2 },
  );
  const seen: string[][] = [];
  for (const _turn of [1, 2]) {
    await askAgent("chat", url);
    seen.push(provider.requests.at(-1)?.results ?? []);
  }
  expect(seen[1]).toEqual(seen[0]);
  expect(new Set(seen[0]).size).toBe(2);
});
