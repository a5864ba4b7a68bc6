import { expect, test } from "vitest";
import { chatSpans, otlp } from "@/test-support/spans/otlp";
import { calls, chatTool, readAll, says, user } from "@/test-support/transcripts";

const TOOL = chatTool("get_tide", "Next high water", "port");
const QUESTION = "High water at Hull?";
const WRONG = '{"harbour":"Hull"}';
const CALL = { id: "c1", type: "function", function: { name: "get_tide", arguments: WRONG } };
const REPLY = { role: "assistant", content: "", tool_calls: [CALL] };
const one = (attributes, more = {}) => otlp({ id: "1", attributes, ...more });
const TIMES = ["2026-03-01T10:00:00.000Z", "2026-03-01T10:00:01.000Z"];
const generation = { id: "o1", type: "GENERATION", startTime: TIMES[0], endTime: TIMES[1] };
const langChain = (name, kwargs) => ({
  lc: 1,
  type: "constructor",
  id: ["langchain", name],
  kwargs,
});

test.each(
  Object.entries({
    "GenAI attributes": otlp(...chatSpans([user(QUESTION), REPLY], [TOOL])),
    "GenAI events": one(
      { "gen_ai.request.model": "m", "gen_ai.tool.definitions": [TOOL] },
      {
        events: [
          ["gen_ai.user.message", { content: [{ text: QUESTION }] }],
          ["gen_ai.choice", { "gen_ai.event.content": { message: { tool_calls: [CALL] } } }],
        ],
      },
    ),
    "the GenAI details event": one(
      { "gen_ai.operation.name": "chat" },
      {
        events: [
          [
            "gen_ai.client.inference.operation.details",
            chatSpans([user(QUESTION), REPLY], [TOOL])[0].attributes,
          ],
        ],
      },
    ),
    "AI SDK": one({
      "ai.operationId": "ai.streamText.doStream",
      "ai.prompt.messages": [user(QUESTION)],
      "ai.prompt.tools": [JSON.stringify(TOOL.function)],
      "ai.response.toolCalls": [{ toolCallId: "c1", toolName: "get_tide", input: WRONG }],
    }),
    "OpenInference, cut by the limit on attributes": one(
      {
        "openinference.span.kind": "LLM",
        "llm.input_messages.3.message.role": "user",
        "llm.input_messages.3.message.content": "Only the end",
        "input.value": { messages: [user(QUESTION)], tools: [TOOL] },
        "output.value": { choices: [{ message: REPLY }] },
      },
      { droppedAttributesCount: 6 },
    ),
    OpenLLMetry: one({
      "llm.request.type": "chat",
      "gen_ai.prompt.0.role": "user",
      "gen_ai.prompt.0.content": QUESTION,
      "llm.request.functions.0.name": "get_tide",
      "llm.request.functions.0.parameters": TOOL.function.parameters,
      "gen_ai.completion.0.tool_calls.0.id": "c1",
      "gen_ai.completion.0.tool_calls.0.name": "get_tide",
      "gen_ai.completion.0.tool_calls.0.arguments": WRONG,
    }),
    "Langfuse, with one generation inside another": {
      id: "t1",
      observations: [
        { ...generation, input: { prompt: QUESTION }, output: REPLY },
        {
          ...generation,
          id: "o2",
          parentObservationId: "o1",
          input: JSON.stringify({ messages: [user(QUESTION)], tools: [TOOL] }),
          output: JSON.stringify(REPLY),
        },
      ],
    },
    "Langfuse's LangChain handler": {
      ...generation,
      traceId: "t1",
      input: [user(QUESTION), { role: "tool", content: TOOL }],
      output: { role: "assistant", content: "", additional_kwargs: { tool_calls: [CALL] } },
    },
    LangSmith: {
      id: "r1",
      run_type: "chain",
      inputs: { input: QUESTION },
      child_runs: [
        {
          id: "r2",
          run_type: "llm",
          extra: { invocation_params: { tools: [TOOL] } },
          inputs: { messages: [[langChain("HumanMessage", { content: QUESTION })]] },
          outputs: { generations: [[{ message: langChain("AIMessage", REPLY) }]] },
        },
      ],
    },
  }),
)("a wrong call is found in %s", async (_, file) => {
  const read = await readAll(file);
  expect(read.problems).toEqual([]);
  expect(read.runs).toHaveLength(1);
  expect(read.runs[0].events[1]).toMatchObject({ type: "user-message", text: QUESTION });
  expect(read.calls).toMatchObject([{ name: "get_tide", outcome: "invalid-arguments" }]);
  expect(read.diagnoses.map(({ kind }) => kind)).not.toContain("unread-content");
});

const TALK = [user("Hull?"), ...calls("get_tide", { port: "Hull" }, "06:10"), says("At 06:10.")];

test("a sub-agent in the same trace is a conversation of its own", async () => {
  const inner = chatSpans([user("Look up Hull"), ...calls("search", {}, "Found"), says("06:10")]);
  const moved = inner.map((span, index) => ({ ...span, id: `f${index}`, at: 16 + index * 6 }));
  const { conversations, calls: made } = await readAll(otlp(...chatSpans(TALK), ...moved));
  expect(conversations).toHaveLength(2);
  expect(made.map(({ name, result }) => [name, result])).toEqual([
    ["get_tide", "06:10"],
    ["search", "Found"],
  ]);
});

test("spans of tools without call ids are matched by their arguments", async () => {
  const both = [calls("get_tide", { port: "Hull" })[0], calls("get_tide", { port: "Brest" })[0]];
  const reply = { role: "assistant", tool_calls: both.flatMap(({ tool_calls }) => tool_calls) };
  const ran = (port: string, at: number) => ({
    id: `f${at}`,
    at,
    attributes: {
      "gen_ai.tool.name": "get_tide",
      "input.value": `{ "port": "${port}" }`,
      "output.value": port,
    },
  });
  const file = otlp(...chatSpans([user("Both?"), reply]), ran("Brest", 20), ran("Hull", 21));
  expect((await readAll(file)).calls.map(({ result }) => result)).toEqual(["Hull", "Brest"]);
});

test("a step whose span is missing is taken from the next request's history", async () => {
  const [first, , last] = chatSpans([
    ...TALK.slice(0, 3),
    ...calls("get_wind", {}, "5"),
    says("Ok"),
  ]);
  const { runs, calls: made } = await readAll(otlp(first, last));
  expect(runs).toHaveLength(1);
  expect(made.map(({ result }) => result)).toEqual(["06:10", "5"]);
});

test("a request that failed and was sent again asks its question once", async () => {
  const [asked] = chatSpans([user("Hull?"), says("At 06:10.")]);
  const attributes = { ...asked.attributes, "gen_ai.output.messages": [] };
  const failed = { id: "f", attributes, status: { code: 2, message: "Overloaded" } };
  const { runs } = await readAll(otlp(asked, failed));
  const ends = runs.map(({ events }) => events.filter(({ type }) => type === "step-end"));
  expect(ends).toMatchObject([[{ error: { message: "Overloaded" } }, { finish: "stop" }]]);
});

test.each([
  ["JSON that was cut", '[{"role":"assistant","parts":[{"type":"tool_ca'],
  ["an unknown shape", { verdict: { tool: "get_tide" } }],
])("%s is a finding that names the attribute", async (_, output) => {
  const [span] = chatSpans([user("Hull?"), says("")]);
  const { diagnoses } = await readAll(
    one({ ...span.attributes, "gen_ai.output.messages": output }),
  );
  expect(diagnoses).toMatchObject([
    { kind: "unread-content", message: expect.stringContaining("gen_ai.output.messages") },
  ]);
});

test("a file with no model call or tool call says which spans it has", async () => {
  const { problems } = await readAll(otlp({ id: "1", name: "GET /orders" }));
  expect(problems).toEqual([expect.stringContaining("`GET /orders`")]);
});

test("messages that only an agent's span has are reported, also beside other traces", async () => {
  const attributes = { ...chatSpans(TALK)[0].attributes, "gen_ai.operation.name": "invoke_agent" };
  const hosted = { id: "1", trace: "b", name: "invoke_agent hosted", attributes };
  const { runs, problems } = await readAll(otlp(...chatSpans(TALK), hosted));
  expect(runs).toHaveLength(1);
  expect(problems).toEqual([expect.stringContaining("`invoke_agent hosted`")]);
});

test("a large file gives each conversation once", async () => {
  const lines = Array.from({ length: 1_200 }, (_, index) =>
    chatSpans(TALK).map((span) => JSON.stringify(otlp({ ...span, trace: `${index}` }))),
  );
  const { runs, calls: made } = await readAll(lines.flat().join("\n"));
  expect([runs.length, made.filter(({ outcome }) => outcome === "ok").length]).toEqual([
    1_200, 1_200,
  ]);
});
