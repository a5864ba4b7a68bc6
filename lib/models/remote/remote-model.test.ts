import { describe, expect, it, onTestFinished, vi } from "vitest";
import type { Message } from "@/lib/domain/message";
import { convertTools } from "@/lib/schema/targets/convert";
import {
  answered,
  mockedModel,
  QUESTION,
  stepper,
  TIDE,
  toolNamed,
} from "@/test-support/model-steps";
import { targetOf } from "../providers";

const REMOTE = ["compatible", "openai-chat", "openai", "anthropic", "google"] as const;
const BREST = { name: "tide", arguments: { port: "Brest" } };
const ANSWER = { text: "At noon." };
const KEY = "not-a-real-key-1234";

describe.each(REMOTE)("%s", (provider) => {
  it("streams reasoning, text and parallel calls, and takes them back after a restart", async () => {
    const first = {
      reasoning: "I need the tides.",
      text: "Let me look.",
      calls: [BREST, { name: "clock" }],
    };
    const id = provider === "google" ? "gemini-3-flash" : "gpt-5";
    const script = [
      provider === "openai-chat" ? { ...first, reasoning: undefined } : first,
      ANSWER,
    ];
    const { step, mock } = await mockedModel(provider, script, { id }, { apiKey: KEY });
    const reply = await step({ system: "Be brief." });
    expect(reply).toMatchObject({
      finish: "tool-calls",
      quirks: [],
      usage: { inputTokens: 100, outputTokens: 20 },
    });
    expect(reply.parts.slice(-3)).toMatchObject([
      { text: first.text },
      { name: "tide", arguments: '{"port":"Brest"}' },
      { name: "clock" },
    ]);
    const streamed = (part: string, call?: number) =>
      reply.deltas
        .flatMap((delta) => (delta.part === part && delta.call === call ? delta.text : []))
        .join("");
    expect([streamed("reasoning"), streamed("text"), streamed("arguments", 0)]).toEqual([
      script[0].reasoning ?? "",
      first.text,
      '{"port":"Brest"}',
    ]);
    expect(reply.sent).toEqual([mock.requests[0].body]);

    const restarted = stepper(mock.settings(provider, { id }), KEY);
    const last = await restarted({ system: "Be brief.", messages: answered(reply) });
    expect(last).toMatchObject({ finish: "stop", parts: [ANSWER], quirks: [] });
    expect(mock.requests[1].results).toEqual(['{"height":0}', '{"height":1}']);
    expect(JSON.stringify(mock.requests[1].body)).toContain(script[0].reasoning ?? first.text);
  });

  it("sends the converted tools, and maps a name back", async () => {
    const tools = [toolNamed("port/tide", { n: { type: "integer", exclusiveMinimum: 0 } })];
    const { step, mock } = await mockedModel(provider, ({ tools: [name], results }) =>
      results.length > 0 ? ANSWER : { calls: [{ name }] },
    );
    const reply = await step({ tools, toolChoice: { toolId: "port/tide" } });
    const [converted] = convertTools(tools, targetOf(mock.settings(provider))).tools;
    const [sent] = mock.requests[0].body.tools;
    expect(sent.functionDeclarations?.[0] ?? sent).toEqual(converted.definition);
    expect(reply.calls).toMatchObject([{ name: "port/tide", wireName: converted.name }]);
    await step({ tools, messages: answered(reply) });
    expect(JSON.stringify({ ...mock.requests[1].body, tools: [] })).toContain(
      `"name":"${converted.name}"`,
    );
  });

  it("says which tool it had to leave out", async () => {
    const { step, mock } = await mockedModel(provider, [ANSWER]);
    const union = {
      ...toolNamed("either"),
      inputSchema: { anyOf: [TIDE.inputSchema, toolNamed("clock").inputSchema] },
    };
    const reply = await step({ tools: [TIDE, union] });
    expect(mock.requests[0].tools).toEqual(["tide"]);
    expect(reply.notices).toMatchObject([
      { kind: "tool-not-sent", message: expect.stringContaining("either") },
    ]);
  });

  it("sends no setting that was not set, and works with no tools", async () => {
    const { step, mock } = await mockedModel(provider, [ANSWER, ANSWER]);
    await step();
    expect(JSON.stringify(mock.requests[0].body)).not.toMatch(/temperature|parallel|tool_choice/);
    expect((await step({ tools: [] })).error).toBeUndefined();
  });

  it("sends the settings that were set", async () => {
    const settings = { temperature: 0.5, maxOutputTokens: 77, parallelToolCalls: false };
    const { step, mock } = await mockedModel(provider, [{ calls: [BREST] }], settings);
    const reply = await step({ toolChoice: "required" });
    const body = JSON.stringify(mock.requests[0].body);
    for (const sent of [/"temperature":0.5/, /okens":77/, /"required"[,}]|"any"|"ANY"/])
      expect(body).toMatch(sent);
    if (provider === "google") expect(reply.quirks).toEqual(["setting-ignored"]);
    else expect(body).toMatch(/"parallel_tool_calls":false|"disable_parallel_tool_use":true/);
  });

  it("is interrupted, never finished, when the stream stops short", async () => {
    const short = { text: "High tide is at noon today.", chunkSize: 4, stopAfter: 4 };
    const { step } = await mockedModel(provider, [
      short,
      { ...short, end: "cut", chunkDelayMs: 5 },
    ]);
    for (const reply of [await step(), await step()]) {
      expect(reply).toMatchObject({
        finish: "error",
        error: { kind: "interrupted", retryable: true },
      });
      expect(reply.parts).toMatchObject([{ text: expect.stringMatching(/^High/) }]);
    }
  });

  it("stops at once when told to", async () => {
    const { step } = await mockedModel(provider, [
      { text: "High tide is at noon today.", chunkSize: 4, stopAfter: 4, end: "hang" },
    ]);
    const stop = new AbortController();
    const reply = await step({ signal: stop.signal, onDelta: () => stop.abort() });
    expect(reply).toMatchObject({
      error: { retryable: false },
      parts: [{ type: "text" }],
      quirks: [],
    });
  });

  it("takes no key or address from the environment", async () => {
    onTestFinished(() => void vi.unstubAllEnvs());
    for (const name of ["OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY"])
      vi.stubEnv(name, KEY);
    const { step, mock } = await mockedModel(provider, [ANSWER]);
    await step();
    expect(Object.keys(mock.requests[0].headers).join()).not.toMatch(/authorization|api-key/);
  });

  it("hides a key that the provider quotes", async () => {
    const { mock } = await mockedModel(provider, [], {}, { apiKey: "another-key" });
    const { error } = await stepper(mock.settings(provider), KEY)();
    expect(error).toMatchObject({
      kind: "auth",
      retryable: false,
      message: "Incorrect API key provided: [key hidden]",
    });
  });

  it.each(REMOTE.filter((other) => other !== provider))(
    "carries on what %s began, without its state",
    async (other) => {
      const calls = [
        { ...BREST, id: "x".repeat(43) },
        { ...BREST, id: "functions.tide:0" },
      ];
      const before = await mockedModel(other, [{ reasoning: "Private thought.", calls }]);
      const { step, mock } = await mockedModel(provider, [ANSWER], { id: "gemini-3-flash" });
      const reply = await step({ messages: answered(await before.step()) });
      expect(reply).toMatchObject({
        finish: "stop",
        quirks: ["foreign-reasoning", "call-ids-replaced"],
      });
      expect(JSON.stringify(mock.requests[0].body)).not.toMatch(
        /Private|signature_\d|encrypted_\d|xxxx/,
      );
    },
  );

  it("leaves out a turn that said nothing", async () => {
    const { step } = await mockedModel(provider, [ANSWER]);
    const messages: Message[] = [
      QUESTION,
      { role: "assistant", parts: [{ type: "text", text: "\n" }] },
      QUESTION,
    ];
    expect((await step({ messages })).error).toBeUndefined();
  });

  it("gives a new id to a call whose id an earlier step used", async () => {
    const again = { calls: [{ ...BREST, id: "call_0" }] };
    const { step } = await mockedModel(provider, [again, again, ANSWER]);
    const history = answered(await step());
    const second = await step({ messages: history });
    expect(second.calls[0].id).not.toBe("call_0");
    expect(second.quirks).toEqual(["duplicate-call-id"]);
    expect((await step({ messages: answered(second, history) })).error).toBeUndefined();
  });
});

describe.each(REMOTE.filter((provider) => provider !== "google"))(
  "argument text from %s",
  (provider) => {
    it.each(['{"port":"Br', ""])(
      "marks %j as truncated at the cap, and replays valid JSON",
      async (text) => {
        const { step } = await mockedModel(provider, [
          { calls: [BREST, { name: "tide", arguments: text }], finish: "length" },
          ANSWER,
        ]);
        const reply = await step();
        expect(reply.finish).toBe("length");
        expect(reply.calls.map((call) => [call.arguments, call.truncated])).toEqual([
          ['{"port":"Brest"}', undefined],
          [text, true],
        ]);
        expect((await step({ messages: answered(reply) })).error).toBeUndefined();
      },
    );

    it.each(["{port: Brest}", '"{}"', '{"ports":"[\\"Brest\\"]"}', '{"__proto__":1}'])(
      "passes %s through",
      async (text) => {
        const { step } = await mockedModel(provider, [
          { calls: [{ name: "tide", arguments: text }] },
          ANSWER,
        ]);
        const reply = await step();
        expect(reply.calls.map((call) => [call.arguments, call.truncated])).toEqual([
          [text, undefined],
        ]);
        expect((await step({ messages: answered(reply) })).error).toBeUndefined();
      },
    );

    it("is strict only when asked", async () => {
      const { mock } = await mockedModel(provider, () => ({
        calls: [{ name: "tide", arguments: { port: "Brest", day: null } }],
      }));
      const [loose] = (await stepper(mock.settings(provider))()).calls;
      const [strict] = (await stepper(mock.settings(provider, { strict: true }))()).calls;
      const flags = mock.requests.map(
        ({ body: { tools } }) => (tools[0].function ?? tools[0]).strict,
      );
      expect(flags).toEqual([provider === "anthropic" ? undefined : false, true]);
      expect(loose.restored).toBeUndefined();
      expect(strict.restored).toEqual(provider === "anthropic" ? undefined : { port: "Brest" });
    });
  },
);
