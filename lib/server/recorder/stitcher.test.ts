import { createAnthropic } from "@ai-sdk/anthropic";
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { createOpenAI } from "@ai-sdk/openai";
import { type ModelMessage, stepCountIs, streamText, tool } from "ai";
import { describe, expect, it, onTestFinished } from "vitest";
import { z } from "zod";
import type { RunEvent } from "@/lib/domain/event";
import { diagnose } from "@/lib/trace/diagnoses/diagnose";
import { type MockReply, type Script, startMockProvider } from "@/test-support/mock-provider";
import { openRecorder } from "@/test-support/recorder";
import { everythingAt } from "@/test-support/shares";

const MODELS = {
  chat: (baseURL: string) => createOpenAI({ baseURL, apiKey: "key" }).chat("mock-small"),
  responses: (baseURL: string) => createOpenAI({ baseURL, apiKey: "key" })("mock-small"),
  anthropic: (baseURL: string) => createAnthropic({ baseURL, apiKey: "key" })("claude-sonnet-4-5"),
  gemini: (baseURL: string) => createGoogleGenerativeAI({ baseURL, apiKey: "key" })("mock-small"),
};

const weather = tool({
  description: "Gives the weather in a city.",
  inputSchema: z.object({ city: z.string() }),
  execute: async ({ city }) => `Sunny in ${city}`,
});
const ask = (city: unknown): MockReply => ({ calls: [{ name: "weather", arguments: { city } }] });

async function start(script: Script, checks = true) {
  const provider = await startMockProvider(script, { checks });
  onTestFinished(provider.close);
  return openRecorder(provider.url);
}

const ofType = <Type extends RunEvent["type"]>(run: { events: RunEvent[] }, type: Type) =>
  run.events.filter((event): event is Extract<RunEvent, { type: Type }> => event.type === type);
const resultsOf = (run: { events: RunEvent[] }) => ofType(run, "call-end").map((end) => end.result);

const user = (content: string) => ({ role: "user", content });
const called = (id: string, city: string) => ({
  role: "assistant",
  tool_calls: [
    { id, type: "function", function: { name: "weather", arguments: `{"city":"${city}"}` } },
  ],
});
const result = (id: string, content: string) => ({ role: "tool", tool_call_id: id, content });
const chat = (...messages: object[]) => ({ model: "m", stream: true, messages });
const callWith = (id: string, city: string): MockReply => ({
  calls: [{ id, name: "weather", arguments: { city } }],
});

describe.each(Object.entries(MODELS))("an AI SDK agent on %s", (_format, modelAt) => {
  async function turn(url: string, messages: ModelMessage[]): Promise<ModelMessage[]> {
    const settings = { system: "Be brief.", tools: { weather }, stopWhen: stepCountIs(5) };
    const { response } = streamText({ model: modelAt(url), messages, ...settings });
    return [...messages, ...(await response).messages];
  }

  it("gets one run for each turn, with its calls, results and retries", async () => {
    const limited = { status: 429, headers: { "retry-after-ms": "1" } };
    const script = [ask("Oslo"), limited, { text: "Sunny." }, ask(7), { text: "Sorry." }];
    const { url, finish } = await start(script, false);
    const history = await turn(url, [{ role: "user", content: "Oslo?" }]);
    await turn(url, [...history, { role: "user", content: "And 7?" }]);

    const [first, second, ...others] = await finish();
    expect(others).toEqual([]);
    expect(first).toMatchObject({ prompt: "Oslo?", status: "completed" });
    expect(first.setup).toMatchObject({ system: "Be brief.", tools: [{ name: "weather" }] });
    expect(resultsOf(first)).toEqual(["Sunny in Oslo"]);
    expect(ofType(first, "step-retry")).toMatchObject([{ step: 2, error: { kind: "rate-limit" } }]);
    expect(ofType(first, "step-delta").length).toBeGreaterThan(0);
    expect(second.parent).toEqual({ runId: first.id, seq: first.events.length - 1 });
    expect(ofType(second, "call-end")).toMatchObject([{ outcome: "invalid-arguments" }]);
  });

  it("keeps conversations apart that ask the same question at once", async () => {
    let cities = 0;
    const { url, finish } = await start(({ text }) => {
      const city = /Sunny in (\w+)/.exec(text)?.[1];
      return city ? { text: city } : { ...ask(`City${cities++}`), delayMs: 30 - 5 * cities };
    }, false);
    await Promise.all([1, 2, 3, 4, 5].map(() => turn(url, [{ role: "user", content: "Where?" }])));

    const runs = await finish();
    expect(runs).toHaveLength(5);
    for (const run of runs) {
      const { city } = ofType(run, "call-start")[0].arguments as { city: string };
      expect(resultsOf(run)).toEqual([`Sunny in ${city}`]);
      expect(ofType(run, "step-end")[1].parts).toMatchObject([{ text: city }]);
    }
  });
});

it("follows a conversation whose history is trimmed or summarised", async () => {
  const script = [
    callWith("a", "Oslo"),
    callWith("b", "Rome"),
    { text: "Done." },
    { text: "Bye." },
  ];
  const { post, finish } = await start(script, false);
  const send = (...messages: object[]) => post("/chat/completions", chat(...messages));
  await send(user("Both?"));
  await send(user("Both?"), called("a", "Oslo"), result("a", "cold"));
  await send(user("Summary: Oslo is cold."), called("b", "Rome"), result("b", "warm"));
  await send({ role: "assistant", content: "Done." }, user("Thanks"));

  const [first, second] = await finish();
  expect(resultsOf(first)).toEqual(["cold", "warm"]);
  expect(second).toMatchObject({ prompt: "Thanks", parent: { runId: first.id } });
});

it("tells conversations apart by their questions when the provider repeats its call ids", async () => {
  const same = callWith("call_0", "Oslo");
  const { post, finish } = await start([same, same, { text: "1" }, { text: "2" }], false);
  for (const question of ["A", "B"]) await post("/chat/completions", chat(user(question)));
  for (const question of ["A", "B"]) {
    const messages = [user(question), called("call_0", "Oslo"), result("call_0", question)];
    await post("/chat/completions", chat(...messages));
  }
  const runs = await finish();
  expect(runs.map((run) => [run.prompt, ...resultsOf(run)].join(""))).toEqual(["AA", "BB"]);
});

it("joins requests by previous_response_id", async () => {
  const { post, finish } = await start(
    [callWith("a", "Oslo"), { text: "Cold." }, { text: "Bye." }],
    false,
  );
  let previous_response_id: string | undefined;
  for (const input of [
    "Oslo?",
    [{ type: "function_call_output", call_id: "a", output: "cold" }],
    "{}",
  ]) {
    const { text } = await post("/responses", {
      model: "m",
      stream: true,
      input,
      previous_response_id,
    });
    previous_response_id = /"id":"(resp[^"]*)"/.exec(text)?.[1];
  }
  const [first, second] = await finish();
  expect(resultsOf(first)).toEqual(["cold"]);
  expect(second).toMatchObject({ prompt: "{}", parent: { runId: first.id } });
});

it("keeps a history that it did not see, and does not join it to another conversation", async () => {
  const wrong = "Lyon. ".repeat(2_000);
  const { post, finish } = await start([{ text: "Paris." }, { text: "Yes." }], false);
  await post("/chat/completions", chat(user("Capital?")));
  await post(
    "/chat/completions",
    chat(user("Capital?"), { role: "assistant", content: wrong }, user("Sure?")),
  );
  const [, second] = await finish();
  expect(second.parent).toBeUndefined();
  expect(ofType(second, "history")[0].messages).toMatchObject([
    { text: "Capital?" },
    { parts: [{ text: wrong }] },
  ]);
});

it("says how each turn ended when the agent never returns", async () => {
  const { post, finish } = await start([ask("Oslo"), { status: 500 }, { status: 400 }], false);
  for (const question of ["A", "B", "C"]) await post("/chat/completions", chat(user(question)));
  const runs = await finish();
  expect(runs.map(({ status }) => status)).toEqual(["interrupted", "failed", "failed"]);
  expect(ofType(runs[0], "call-end")).toMatchObject([{ outcome: "interrupted" }]);
  expect(ofType(runs[1], "step-end")).toMatchObject([{ error: { status: 500 } }]);
});

it.each([
  [undefined, "completed", "ok"],
  [{ status: "cancelled" as const }, "cancelled", "interrupted"],
])(
  "takes a forced call as the answer unless the turn is stopped: %j",
  async (ending, status, outcome) => {
    const { post, session, finish } = await start([ask("Oslo")], false);
    const parameters = { type: "object", properties: { city: { type: "string" } } };
    const tools = [{ type: "function", function: { name: "weather", parameters } }];
    await post("/chat/completions", { ...chat(user("A")), tools, tool_choice: "required" });
    await session.close(ending);
    const [run] = await finish();
    expect(run.status).toBe(status);
    expect(ofType(run, "call-end")).toMatchObject([{ outcome }]);
  },
);

it("gives runs that can be shared and are counted in Insights", async () => {
  const whetstone = await start([ask(7), { text: "Sorry." }], false);
  const { api, projectId, url, finish } = whetstone;
  const settings = { system: "A private prompt", tools: { weather }, stopWhen: stepCountIs(5) };
  await streamText({ model: MODELS.chat(url), prompt: "Weather?", ...settings }).consumeStream();
  const [{ id: runId }] = await finish();

  const options = { includeSystem: false, includeResults: true, includeSource: true };
  const { token } = await api.shares.create({ runId, ...options });
  const shared = await everythingAt(whetstone, token);
  expect(shared).toContain("Sorry.");
  expect(shared).not.toContain("A private prompt");
  expect(JSON.stringify(await api.insights.read({ projectId }))).toContain("invalid-arguments");
});

it("keeps apart two agents that got the same question and the same reply, with no call ids", async () => {
  const { post, finish } = await start(
    [ask("Oslo"), ask("Oslo"), { text: "A" }, { text: "B" }],
    false,
  );
  const question = { role: "user", parts: [{ text: "Oslo?" }] };
  const call = {
    role: "model",
    parts: [{ functionCall: { name: "weather", args: { city: "Oslo" } } }],
  };
  const send = (agent: string, ...contents: object[]) =>
    post("/models/m:generateContent", {
      systemInstruction: { parts: [{ text: agent }] },
      contents,
    });
  for (const agent of ["A", "B"]) await send(agent, question);
  for (const agent of ["A", "B"]) {
    const parts = [{ functionResponse: { name: "weather", response: { agent } } }];
    await send(agent, question, call, { role: "user", parts });
  }
  const runs = await finish();
  expect(runs.map((run) => [run.setup.system, resultsOf(run)])).toEqual([
    ["A", [{ agent: "A" }]],
    ["B", [{ agent: "B" }]],
  ]);
});

it("reports content that it did not read, once, and a result that is out of order", async () => {
  const { post, finish } = await start([callWith("a", "Oslo"), { text: "Sunny." }], false);
  const question = {
    role: "user",
    content: [{ type: "text", text: "Oslo?" }, { type: "hologram" }],
  };
  const reminder = { role: "system", content: "Be brief." };
  await post("/chat/completions", chat(question));
  await post(
    "/chat/completions",
    chat(question, called("a", "Oslo"), reminder, result("a", "Sun")),
  );
  const runs = await finish();
  const kinds = diagnose(runs.map(({ events }) => events))
    .flat()
    .map(({ kind }) => kind);
  expect(kinds.sort()).toEqual(["result-out-of-order", "unread-content"]);
});
