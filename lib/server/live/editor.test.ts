import { gzipSync } from "node:zlib";
import OpenAI from "openai";
import { describe, expect, onTestFinished, test } from "vitest";
import type { GivenEdit } from "@/lib/domain/edit";
import type { WireFormat } from "@/lib/models/providers";
import { checkEditsFitWire } from "@/lib/schema/wire-refusal";
import { parseJsonOrThrow, stringifyJson } from "@/lib/utils/json";
import { startHttpServer } from "@/test-support/http-server";
import { askAgent, FORMATS, SYSTEM } from "@/test-support/live-agent";
import { type Script, startMockProvider } from "@/test-support/mock-provider";
import { callDelta, chatDelta } from "@/test-support/mock-provider/chat";
import { openRecorder } from "@/test-support/recorder";
import type { ModelRequest, ModelResponse } from "../recorder/middleware";
import { type AgentEdits, createEditor } from "./editor";

const RENAME: GivenEdit = { kind: "rename", toolId: "lookup", name: "get_order" };
const DISABLE: GivenEdit = { kind: "disable", toolId: "refund" };
const DESCRIBE: GivenEdit = { kind: "describe", toolId: "lookup", text: "Finds an order." };
const PARAMETER: GivenEdit = {
  kind: "describe-parameter",
  toolId: "lookup",
  path: ["id"],
  text: "Such as 7",
};

function recorderWith(url: string, changes: Omit<AgentEdits, "variant">) {
  const { middleware } = createEditor({ variant: "Clearer", ...changes });
  return openRecorder(url, { middlewares: () => ({ agentSide: [middleware] }) });
}

async function mock(script: Script) {
  const provider = await startMockProvider(script);
  onTestFinished(provider.close);
  return provider;
}

/** Passes one request through an editor with no server, and gives both sides' text. */
async function pass(
  format: WireFormat,
  body: object | string,
  changes: Partial<AgentEdits>,
  reply: Partial<ModelResponse> = {},
) {
  const reports: string[] = [];
  const editor = createEditor({ variant: "", edits: [], ...changes }, (text) => reports.push(text));
  const text = typeof body === "string" ? body : JSON.stringify(body);
  const request = { format, body: parseJsonOrThrow(text), notices: [] } as unknown as ModelRequest;
  let sent = "";
  const response = await editor.middleware(request, async (edited) => {
    sent = stringifyJson(edited.body);
    return { status: 200, headers: {}, body: [], ...reply };
  });
  const chunks: Uint8Array[] = [];
  for await (const chunk of response.body) chunks.push(chunk);
  expect(stringifyJson(request.body)).toBe(text);
  const got = Buffer.concat(chunks).toString();
  return { sent, body: JSON.parse(sent), got, reports, editor, notices: request.notices };
}

const SCHEMA = { type: "object", properties: { id: { description: "An id", type: "string" } } };
const definition = (name: string, key = "parameters") => ({
  name,
  description: "Old",
  [key]: SCHEMA,
});
const chatTool = (name: string) => ({ type: "function", function: definition(name) });
const CHAT = {
  messages: [{ role: "user", content: "Hi" }],
  tools: ["lookup", "refund"].map(chatTool),
};

describe("an agent on the AI SDK", () => {
  test.each(FORMATS)(
    "%s: the model gets the edits, and the agent its own names",
    async (format) => {
      const provider = await mock([
        { calls: [{ name: "get_order", arguments: { id: "7" } }] },
        { text: "It has shipped." },
      ]);
      const edits = [RENAME, DESCRIBE, PARAMETER, DISABLE];
      const recorder = await recorderWith(provider.url, {
        edits: [...edits, { kind: "system", was: SYSTEM, text: "Be brief." }],
      });

      expect(await askAgent(format, recorder.url)).toEqual({
        ran: [["lookup", { id: "7" }]],
        answer: "It has shipped.",
        errors: [],
      });
      expect(provider.requests).toHaveLength(2);
      for (const { tools, text } of provider.requests) {
        expect(tools).toEqual(["get_order"]);
        expect(text).not.toMatch(/lookup|refund|help desk/);
        for (const part of ["Finds an order.", "Such as 7", "Be brief."])
          expect(text).toContain(part);
      }
      const [run, ...others] = await recorder.finish();
      expect(others).toEqual([]);
      expect(run).toMatchObject({ status: "completed", variant: "Clearer", failedCalls: 0 });
      expect(run.setup.edits).toContainEqual({ ...DESCRIBE, was: "Does a lookup." });
      expect(run.events.find(({ type }) => type === "call-start")).toMatchObject({
        name: "get_order",
        toolId: "lookup",
      });
      const project = await recorder.projects.require(recorder.projectId);
      expect(project.system).toBe(SYSTEM);
      expect(project.sources[0].files[0].text).not.toContain("get_order");
    },
  );
});

describe("an agent on the openai package", () => {
  const request = { model: "gpt-4.1", ...CHAT } as OpenAI.ChatCompletionCreateParamsNonStreaming;
  const clientOf = async (url: string) =>
    new OpenAI({ baseURL: (await recorderWith(url, { edits: [RENAME] })).url, apiKey: "sk-agent" });

  test("gets a name whole that came in parts, between the parts of another call", async () => {
    const chunks = [
      chatDelta({ role: "assistant", content: "One moment." }),
      callDelta({ index: 0, id: "a", type: "function", name: "get_", args: "" }),
      callDelta({ index: 1, id: "b", type: "function", name: "refund", args: '{"id"' }),
      callDelta({ index: 0, name: "order", args: '{"id":' }),
      callDelta({ index: 1, args: ':"8"}' }),
      callDelta({ index: 0, args: '"7"}' }),
      chatDelta({}, "tool_calls"),
      "[DONE]",
    ];
    const client = await clientOf((await mock([{ chunks }])).url);
    const message = await client.chat.completions
      .stream({ ...request, stream: true })
      .finalMessage();
    expect(message.tool_calls).toMatchObject([
      { id: "a", function: { name: "lookup", arguments: '{"id":"7"}' } },
      { id: "b", function: { name: "refund", arguments: '{"id":"8"}' } },
    ]);
  });

  test("reads a compressed reply that is not streamed", async () => {
    const call = { id: "a", type: "function", function: { name: "get_order", arguments: "{}" } };
    const reply = { choices: [{ message: { tool_calls: [call] }, finish_reason: "tool_calls" }] };
    const server = await startHttpServer((_request, response) => {
      response.writeHead(200, { "content-type": "application/json", "content-encoding": "gzip" });
      response.end(gzipSync(JSON.stringify(reply)));
    });
    onTestFinished(server.close);
    const client = await clientOf(`${server.origin}/v1`);
    const { choices } = await client.chat.completions.create(request);
    expect(choices[0].message.tool_calls).toMatchObject([{ function: { name: "lookup" } }]);
  });
});

describe("a request", () => {
  test("changes in nothing but the edited text", async () => {
    const text = `{"seed":12345678901234567890,"tools":[{"type":"web_search_20250305","name":"web_search"},{"cache_control":{"type":"ephemeral"},"input_schema":{"properties":{"id":{"description":"An id","maximum":9007199254740993}},"type":"object"},"strict":true,"description":"Old","name":"lookup"}],"messages":[{"role":"user","content":"Old lookup"}],"tool_choice":{"type":"tool","name":"lookup"}}`;
    const { sent } = await pass("anthropic", text, { edits: [RENAME, DESCRIBE, PARAMETER] });
    expect(sent).toBe(
      text
        .replaceAll('"lookup"', '"get_order"')
        .replace('"Old"', '"Finds an order."')
        .replace("An id", "Such as 7"),
    );
  });

  test("is edited in Gemini's snake case and its own schema dialect", async () => {
    const parameters = { type: "OBJECT", properties: { id: { type: "STRING", nullable: true } } };
    const { body } = await pass(
      "gemini",
      {
        contents: [
          {
            parts: [
              { function_call: { name: "lookup" } },
              { function_response: { name: "lookup" } },
            ],
          },
        ],
        tools: [
          { function_declarations: [definition("refund")] },
          { google_search: {} },
          { function_declarations: [{ name: "lookup", parameters }] },
        ],
        tool_config: { function_calling_config: { allowed_function_names: ["refund", "lookup"] } },
      },
      { edits: [RENAME, PARAMETER, DISABLE] },
    );
    const id = { type: "STRING", nullable: true, description: "Such as 7" };
    expect(body).toEqual({
      contents: [
        {
          parts: [
            { function_call: { name: "get_order" } },
            { function_response: { name: "get_order" } },
          ],
        },
      ],
      tools: [
        { google_search: {} },
        {
          function_declarations: [
            { name: "get_order", parameters: { type: "OBJECT", properties: { id } } },
          ],
        },
      ],
      tool_config: { function_calling_config: { allowed_function_names: ["get_order"] } },
    });
  });

  test("loses its tool options with its last tool, and keeps a removed tool's cache mark", async () => {
    const only = {
      ...CHAT,
      tools: [chatTool("refund")],
      tool_choice: "auto",
      parallel_tool_calls: false,
    };
    expect((await pass("chat", only, { edits: [DISABLE] })).body).toEqual({
      messages: CHAT.messages,
    });

    const mark = { cache_control: { type: "ephemeral" } };
    const tools = [
      definition("lookup", "input_schema"),
      { ...definition("refund", "input_schema"), ...mark },
    ];
    expect((await pass("anthropic", { tools }, { edits: [DISABLE] })).body.tools).toEqual([
      { ...tools[0], ...mark },
    ]);
  });

  test("keeps the parts of a system prompt that the edit leaves alone", async () => {
    const system = ["Hello.", "Rule one.", "Rule two.", "Goodbye."].map((text, at) => ({
      type: "text",
      text,
      ...(at === 2 && { cache_control: { type: "ephemeral" } }),
    }));
    const was = system.map(({ text }) => text).join("\n\n");
    const { body } = await pass(
      "anthropic",
      { system },
      { edits: [{ kind: "system", was, text: "Hello.\n\nNo rules.\n\nGoodbye." }] },
    );
    expect(body.system).toEqual([system[0], { ...system[2], text: "No rules." }, system[3]]);
  });

  test("gets the edited prompt at another time of day, and a sub-agent's does not", async () => {
    const system = { kind: "system", was: "Help. It is 09:15.", text: "Be brief." };
    const withPrompt = (content: string) => ({
      ...CHAT,
      messages: [{ role: "developer", content }],
    });
    expect(
      (await pass("chat", withPrompt("Help. It is 10:02."), { edits: [system] })).body,
    ).toEqual(withPrompt("Be brief."));
    const other = await pass("chat", withPrompt("You search the web."), { edits: [system] });
    expect(other.body).toEqual(withPrompt("You search the web."));
    expect(other.reports).toEqual([expect.stringContaining("system prompt was not applied")]);
  });

  test("gets a new order, rules and examples, and its cache mark stays last", async () => {
    const input_schema = { type: "object", properties: { id: { type: "string" } } };
    const cache_control = { type: "ephemeral" };
    const tools = [
      { name: "lookup", input_schema },
      { name: "refund", input_schema, cache_control },
    ];
    const edits = [
      { kind: "order", toolIds: ["refund"] },
      { kind: "constrain-parameter", toolId: "lookup", path: ["id"], required: true },
      { kind: "examples", toolId: "lookup", examples: [{ id: "7" }] },
      { kind: "system", text: "Be brief." },
    ];
    const { body, reports } = await pass("anthropic", { system: "Help.", tools }, { edits });
    expect(reports).toEqual([]);
    expect(body).toEqual({
      system: "Be brief.",
      tools: [
        { name: "refund", input_schema },
        {
          name: "lookup",
          input_schema: { ...input_schema, required: ["id"] },
          input_examples: [{ id: "7" }],
          cache_control,
        },
      ],
    });
    const chat = await pass("chat", CHAT, { edits: [edits[2], { kind: "strict" }] });
    expect(chat.body).toEqual(CHAT);
    expect(chat.reports).toEqual([
      expect.stringContaining("Only Anthropic"),
      expect.stringContaining("Strict mode was not applied"),
    ]);
  });

  test("gains a system prompt if the agent sends none", async () => {
    const { body } = await pass("chat", CHAT, {
      edits: [{ kind: "system", was: "", text: "Be brief." }],
    });
    expect(body.messages).toEqual([{ role: "system", content: "Be brief." }, ...CHAT.messages]);
  });

  const merge: GivenEdit = {
    kind: "merge",
    name: "orders",
    description: "",
    parameter: "action",
    branches: ["lookup", "refund"].map((toolId) => ({ toolId, value: toolId })),
  };

  test.each<[GivenEdit, string]>([
    [{ ...DESCRIBE, toolId: "lookupp" }, "no such tool. Did you mean"],
    [{ ...DESCRIBE, was: "Older" }, "has changed"],
    [{ ...PARAMETER, path: ["key"] }, "no parameter `key`"],
    [{ ...RENAME, name: "refund" }, "already named `refund`"],
    [{ ...RENAME, toolId: "bash" }, "The provider defines this tool"],
    [DISABLE, "tells the model to call this tool"],
    [merge, "The merge into `orders` was not applied"],
  ])("stays as it is if the edit does not fit, and says why: %j", async (edit, reason) => {
    const tools = [
      definition("lookup"),
      definition("refund"),
      { type: "bash_20250124", name: "bash" },
    ];
    const request = { tools, tool_choice: { type: "tool", name: "refund" } };
    const { body, reports, notices, editor } = await pass("anthropic", request, { edits: [edit] });
    expect(body).toEqual(request);
    expect(reports).toEqual([expect.stringContaining(reason)]);
    expect(notices).toMatchObject([{ kind: "edit-not-applied", message: reports[0] }]);
    expect(editor.unapplied()).toEqual(reports);
  });

  test("is not started with a merge", () => {
    expect(() => checkEditsFitWire([RENAME, merge])).toThrow(
      "The merge into `orders` cannot be applied",
    );
  });
});

describe("a reply", () => {
  const call = {
    type: "function_call",
    id: "fc",
    call_id: "c",
    name: "get_order",
    arguments: "{}",
  };
  const gemini = {
    candidates: [{ content: { parts: [{ functionCall: { name: "get_order" } }] } }],
  };

  test.each<[WireFormat, object]>([
    ["chat", { choices: [{ message: { function_call: { name: "get_order", arguments: "{}" } } }] }],
    ["responses", { object: "response", output: [call] }],
    ["anthropic", { content: [{ type: "tool_use", id: "c", name: "get_order", input: { n: 1 } }] }],
    ["gemini", gemini],
    ["gemini", [gemini, gemini]],
  ])("that is not streamed has the agent's name: %s", async (format, reply) => {
    const text = JSON.stringify(reply);
    const { got } = await pass(format, CHAT, { edits: [RENAME] }, { body: [Buffer.from(text)] });
    expect(got).toBe(text.replaceAll("get_order", "lookup"));
  });

  test("has the agent's name in every event that repeats it, however its bytes are split", async () => {
    const text = [
      { type: "response.output_text.delta", delta: "Grüße 🚚" },
      { type: "response.output_item.added", output_index: 1, item: { ...call, arguments: "" } },
      { type: "response.function_call_arguments.delta", output_index: 1, delta: "{}" },
      {
        type: "response.function_call_arguments.done",
        output_index: 1,
        name: "get_order",
        arguments: "{}",
      },
      { type: "response.output_item.done", output_index: 1, item: call },
      { type: "response.completed", response: { output: [call] } },
    ]
      .map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`)
      .join("");
    const body = [...Buffer.from(text)].map((byte) => Uint8Array.of(byte));
    const headers = { "content-type": "text/event-stream; charset=utf-8" };
    const { got } = await pass("responses", CHAT, { edits: [RENAME] }, { headers, body });
    expect(got).toBe(text.replaceAll("get_order", "lookup"));
  });

  test("streams on at once while the model writes a call that was not renamed", async () => {
    const { middleware } = createEditor({ variant: "", edits: [RENAME] });
    const first = `data: ${JSON.stringify(callDelta({ index: 0, id: "a", name: "refund", args: "{" }))}\n\n`;
    async function* body() {
      yield Buffer.from(first);
      await new Promise(() => {});
    }
    const request = { format: "chat", body: CHAT, notices: [] } as unknown as ModelRequest;
    const headers = { "content-type": "text/event-stream" };
    const response = await middleware(request, async () => ({
      status: 200,
      headers,
      body: body(),
    }));
    const { value } = await (response.body as AsyncGenerator<Buffer>).next();
    expect(String(value)).toBe(first);
  });
});

test("a rename is mapped back in events that come with another content type", async () => {
  const call = { index: 0, id: "c", function: { name: "get_order", arguments: "{}" } };
  const chunk = { choices: [{ delta: { tool_calls: [call] }, finish_reason: "tool_calls" }] };
  const body = [`data: ${JSON.stringify(chunk)}\n\n`, "data: [DONE]\n\n"];
  const request = { tools: [{ type: "function", function: definition("lookup") }] };
  const reply = {
    headers: { "content-type": "text/plain" },
    body: body.map((text) => Buffer.from(text)),
  };
  const { got } = await pass("chat", request, { edits: [RENAME] }, reply);
  expect(got).toBe(body.join("").replace("get_order", "lookup"));
});
