import { createAnthropic } from "@ai-sdk/anthropic";
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { createOpenAI } from "@ai-sdk/openai";
import type Anthropic from "@anthropic-ai/sdk";
import { generateText, jsonSchema } from "ai";
import type OpenAI from "openai";
import { describe, expect, it } from "vitest";
import { convertTools } from "@/lib/schema/targets/convert";
import { aiSdkOptions } from "@/lib/sources/export/ai-sdk-options";
import { anthropicChunks } from "@/test-support/mock-provider/anthropic";
import { answered, mockedModel, TIDE, toolNamed } from "@/test-support/model-steps";

const ANSWER = { text: "At noon." };
const CLOSED = {
  type: "object",
  properties: { port: { type: "string" } },
  required: ["port"],
  additionalProperties: false,
};
const MARK = { type: "ephemeral", ttl: "1h" };
const TOOLS = [
  {
    ...TIDE,
    inputSchema: CLOSED,
    inputExamples: [{ port: "Brest" }],
    strict: true,
    cacheControl: MARK,
  },
  { ...toolNamed("wind"), inputSchema: CLOSED, strict: true, deferLoading: true },
];

/** What the AI SDK itself sends for the same tools, which is the expected value. */
async function sentBySdk(create, id, searchOf = (_provider) => ({})) {
  let sent: { headers: Record<string, string>; body };
  const fetch = async (_url, { headers, body }) => {
    sent = { headers, body: JSON.parse(body) };
    throw new Error("Only the request is wanted.");
  };
  const provider = create({ apiKey: "unused", fetch });
  const tools = TOOLS.map((tool) => [
    tool.name,
    {
      description: tool.description,
      inputSchema: jsonSchema(tool.inputSchema),
      ...aiSdkOptions(tool),
    },
  ]);
  await generateText({
    model: provider(id),
    prompt: "Tides?",
    tools: { ...searchOf(provider), ...Object.fromEntries(tools) },
    maxRetries: 0,
  }).catch(() => {});
  return sent;
}

describe("a tool's options are sent as the AI SDK sends them", () => {
  it.each([
    [undefined, "toolSearchBm25_20251119"],
    ["regex", "toolSearchRegex_20251119"],
  ])("to Anthropic, with the search %s", async (toolSearch, factory) => {
    const id = "claude-opus-4-6";
    const sdk = await sentBySdk(createAnthropic, id, ({ tools }) => ({ search: tools[factory]() }));
    const { step, mock } = await mockedModel("anthropic", [ANSWER], { id, toolSearch });
    expect((await step({ tools: TOOLS })).error).toBeUndefined();
    const [{ body, headers }] = mock.requests;
    expect(body.tools).toEqual(sdk.body.tools);
    expect(headers["anthropic-beta"].split(",")).toEqual(
      expect.arrayContaining(sdk.headers["anthropic-beta"].split(",")),
    );
  });

  it.each([false, true])("to OpenAI, with the strict setting %s", async (strict) => {
    const sdk = await sentBySdk(createOpenAI, "gpt-5.4", ({ tools }) => ({
      search: tools.toolSearch(),
    }));
    const { step, mock } = await mockedModel("openai", [ANSWER], { strict });
    expect((await step({ tools: TOOLS })).error).toBeUndefined();
    expect(mock.requests[0].body.tools).toEqual(sdk.body.tools);
  });

  it("to Gemini, where strict is a mode of the request", async () => {
    const sdk = await sentBySdk(createGoogleGenerativeAI, "gemini-3-pro");
    const { step, mock } = await mockedModel("google", [ANSWER]);
    await step({ tools: TOOLS });
    expect(sdk.body.toolConfig.functionCallingConfig.mode).toBe("VALIDATED");
    expect(mock.requests[0].body.toolConfig).toEqual(sdk.body.toolConfig);
  });
});

it("makes only the marked tool strict, and reads its nulls back as left out", async () => {
  const call = { name: "tide", arguments: { port: "Brest", day: null } };
  const { step, mock } = await mockedModel("openai-chat", [{ calls: [call] }]);
  const { calls } = await step({ tools: [{ ...TIDE, strict: true }, toolNamed("clock")] });
  expect(mock.requests[0].body.tools.map((tool) => tool.function.strict)).toEqual([true, false]);
  expect(calls[0].restored).toEqual({ port: "Brest" });
});

it("names each field that a target is not sent", () => {
  const tool = { ...TOOLS[0], deferLoading: true, otherFields: { allowed_callers: ["direct"] } };
  const lost = (target, spec = tool) =>
    convertTools([spec], target).tools[0].changes.flatMap(({ kind, path, keyword }) =>
      kind === "lost" && !path && keyword !== "additionalProperties" ? keyword : [],
    );
  const all = ["inputExamples", "strict", "deferLoading", "cacheControl", "otherFields"];
  expect(lost("ollama")).toEqual(all);
  expect(lost("mcp")).toEqual(all);
  expect(lost("openai-responses")).toEqual(["inputExamples", "cacheControl", "otherFields"]);
  // anthropics/claude-code#86743: "cannot have both defer_loading=true and cache_control set".
  expect(lost("anthropic")).toEqual(["cacheControl", "otherFields"]);
  const examples = { ...TIDE, inputExamples: [{ day: "Monday" }, { port: "Brest" }] };
  expect(lost("anthropic", examples)).toEqual(["inputExamples"]);
  expect(convertTools([examples], "anthropic").tools[0].definition.input_examples).toEqual([
    { port: "Brest" },
  ]);
});

describe("the provider's tool search", () => {
  // The shapes are those of @anthropic-ai/sdk and of openai.
  const search: Anthropic.ServerToolUseBlockParam = {
    type: "server_tool_use",
    id: "srvtoolu_1",
    name: "tool_search_tool_bm25",
    input: { query: "high tide" },
  };
  const result: Anthropic.ToolSearchToolResultBlock = {
    type: "tool_search_tool_result",
    tool_use_id: "srvtoolu_1",
    content: {
      type: "tool_search_tool_search_result",
      tool_references: [{ type: "tool_reference", tool_name: "tide" }],
    },
  };
  const call = { type: "tool_use", id: "toolu_1", name: "tide", input: { port: "Brest" } };
  const delta = (partial_json) => ({ type: "input_json_delta", partial_json });
  const chunks = anthropicChunks(
    [
      [{ type: "text", text: "Looking." }],
      [{ ...search, input: {} }, delta('{"query":"hi'), delta('gh tide"}')],
      [result],
      [call],
    ],
    "tool_use",
  );

  it("of Anthropic is shown, and passed back in its place", async () => {
    const { step, mock } = await mockedModel("anthropic", [{ chunks }, ANSWER], {
      toolSearch: "bm25",
    });
    const reply = await step();
    expect(mock.requests[0].body.tools.map((tool) => tool.defer_loading)).toEqual([
      undefined,
      true,
      true,
    ]);
    expect(reply.calls.map(({ name }) => name)).toEqual(["tide"]);
    expect(reply.notices.map(({ message }) => message)).toEqual([
      'The model searched the deferred tools with {"query":"high tide"}.',
      "The provider's search found `tide`.",
    ]);
    expect((await step({ messages: answered(reply) })).error).toBeUndefined();
    const text = { type: "text", text: "Looking." };
    expect(mock.requests[1].body.messages[1].content).toEqual([text, search, result, call]);
  });

  it("is left out once a tool that it found is gone, or the provider is another", async () => {
    const first = await mockedModel("anthropic", [{ chunks }, ANSWER], { toolSearch: "bm25" });
    const messages = answered(await first.step());
    const other = await mockedModel("openai", [ANSWER], { toolSearch: "bm25" });
    for (const reply of [
      await first.step({ messages, tools: [toolNamed("clock")] }),
      await other.step({ messages }),
    ]) {
      expect(reply).toMatchObject({
        finish: "stop",
        quirks: expect.arrayContaining(["tool-search-left-out"]),
      });
      expect(JSON.stringify(reply.sent)).not.toContain("srvtoolu_1");
    }
  });

  it("of OpenAI is shown, and passed back in its place", async () => {
    const server = { call_id: null, execution: "server", status: "completed" } as const;
    const output: OpenAI.Responses.ResponseOutputItem[] = [
      { type: "tool_search_call", id: "tsc_1", ...server, arguments: { paths: ["tide"] } },
      {
        type: "tool_search_output",
        id: "tso_1",
        ...server,
        tools: [{ type: "function", name: "tide", parameters: TIDE.inputSchema, strict: false }],
      },
      {
        type: "function_call",
        id: "fc_1",
        call_id: "call_1",
        name: "tide",
        namespace: "tide",
        arguments: "{}",
      },
    ];
    const streamed = [
      ...output.flatMap((item, output_index) =>
        ["added", "done"].map((when) => ({
          type: `response.output_item.${when}`,
          output_index,
          item,
        })),
      ),
      { type: "response.completed", response: { output } },
    ];
    const { step, mock } = await mockedModel("openai", [{ chunks: streamed }, ANSWER], {
      toolSearch: "bm25",
    });
    const reply = await step();
    expect(reply.quirks).toEqual(["tool-search", "tool-search"]);
    expect((await step({ messages: answered(reply) })).error).toBeUndefined();
    expect(mock.requests[1].body.input.slice(1, 4)).toMatchObject([
      output[0],
      output[1],
      { type: "function_call", call_id: "call_1", namespace: "tide" },
    ]);
  });

  it("is said to be missing where the API has none", async () => {
    const { step } = await mockedModel("openai-chat", [ANSWER], { toolSearch: "bm25" });
    expect((await step()).quirks).toEqual(["tool-search-ignored"]);
  });
});
