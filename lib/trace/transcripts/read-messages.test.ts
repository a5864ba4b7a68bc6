import { describe, expect, it } from "vitest";
import { calls, readAll, says, user } from "@/test-support/transcripts";
import { historyOf } from "../history";

const kindsIn = ({ diagnoses }) => diagnoses.map(({ kind }) => kind);

describe("LangChain", () => {
  const call = { id: "a", name: "book_room", args: { room: 4 } };
  const messages = [
    ["Human", { content: "Book room 4" }],
    [
      "AI",
      {
        content: [{ type: "tool_use", id: "a", name: "book_room", input: call.args }],
        tool_calls: [call],
        invalid_tool_calls: [{ id: "b", name: "book_room", args: "{room" }],
        usage_metadata: { input_tokens: 30, output_tokens: 4 },
      },
    ],
    ["Tool", { content: "Taken", tool_call_id: "a", status: "error" }],
    ["Tool", { content: "Taken", tool_call_id: "b", status: "error" }],
    ["AI", { content: "I have booked it." }],
  ];

  it.each([
    [
      "constructors",
      (kind, kwargs) => ({
        lc: 1,
        type: "constructor",
        id: ["langchain", `${kind}Message`],
        kwargs,
      }),
    ],
    ["stored messages", (kind, data) => ({ type: kind.toLowerCase(), data })],
    ["plain fields", (kind, fields) => ({ type: kind.toLowerCase(), ...fields })],
    ["chunks", (kind, fields) => ({ type: `${kind}MessageChunk`, ...fields })],
  ])("reads %s, in a list, a graph's state or one per line", async (_form, write) => {
    const list = messages.map(([kind, fields]) => write(kind, fields));
    const lines = list.map((each) => JSON.stringify(each)).join("\n");
    for (const file of [list, { values: { messages: list } }, { messages: [list] }, lines]) {
      const read = await readAll(file);
      expect(read.calls).toMatchObject([
        { arguments: { room: 4 }, outcome: "tool-error" },
        { outcome: "malformed-json" },
      ]);
      expect(kindsIn(read)).toEqual(["claimed-action", "unrecovered-error", "malformed-call"]);
      expect(read.usages).toMatchObject([{ inputTokens: 30, outputTokens: 4 }]);
    }
  });
});

it("reads Bedrock Converse, as a request with its response and as an invocation log", async () => {
  const json = { type: "object", properties: { room: { type: "number" } }, required: ["room"] };
  const use = (toolUseId, input) => ({ toolUse: { toolUseId, name: "get_room", input } });
  const cachePoint = { cachePoint: { type: "default" } };
  const request = {
    system: [{ text: "Be brief." }, cachePoint],
    toolConfig: { tools: [{ toolSpec: { name: "get_room", inputSchema: { json } } }, cachePoint] },
    messages: [
      { role: "user", content: [{ guardContent: { text: { text: "Rooms?" } } }] },
      { role: "assistant", content: [use("a", { room: 4 }), use("b", {})] },
      {
        role: "user",
        content: [
          { toolResult: { toolUseId: "a", content: [{ json: { beds: 2 } }] } },
          { toolResult: { toolUseId: "b", content: [{ text: "Which?" }], status: "error" } },
        ],
      },
    ],
  };
  const response = {
    output: { message: { role: "assistant", content: [{ text: "Room 4 has" }] } },
    stopReason: "max_tokens",
    usage: { inputTokens: 10, cacheReadInputTokens: 90, outputTokens: 3 },
  };
  for (const file of [
    { request: { modelId: "nova", ...request }, response },
    { modelId: "nova", input: { inputBodyJson: request }, output: { outputBodyJson: response } },
  ]) {
    const read = await readAll(file);
    expect(read.runs[0].setup).toMatchObject({ system: "Be brief.", model: { id: "nova" } });
    expect(read.calls).toMatchObject([
      { outcome: "ok", result: { beds: 2 } },
      { outcome: "invalid-arguments", error: { message: "Which?" } },
    ]);
    expect(kindsIn(read)).toEqual(["truncation", "invalid-arguments"]);
    expect(read.usages).toMatchObject([{ inputTokens: 100, cachedTokens: 90 }]);
  }
});

describe("content that is not understood", () => {
  const replied = (...content) => [user("Hi"), { role: "assistant", content }];

  it.each([
    ["invoke", replied({ type: "invoke", name: "x" })],
    ["tool_output", replied({ type: "tool_output", content: "It has text all the same" })],
    ["useTool", replied({ useTool: { name: "x" } })],
    ["number", replied(7)],
    ["teleport_call", [user("Hi"), { type: "teleport_call" }]],
    ["tool_invocations", [user("Hi"), { ...says("Ok"), tool_invocations: [{ name: "x" }] }]],
    ["utterance", [user("Hi"), { role: "assistant", utterance: "Ok" }]],
    ["response", { request: { messages: [user("Hi")] }, response: { answer: "Ok" } }],
    ["response", { request: { messages: [user("Hi")] }, response: 'data: {"choices":[]}' }],
    ["intermediate_steps", { input: "Hi", intermediate_steps: [[{ tool: "x" }, "Failed"]] }],
    ["history", { prompt: "Hi", history: [{ from: "bot", value: "Ok" }] }],
    ["mcp_call", [user("Hi"), { type: "mcp_call", name: "x", error: "Down" }]],
  ])("reports %s", async (name, file) => {
    expect((await readAll(file)).diagnoses).toMatchObject([
      { kind: "unread-content", message: expect.stringContaining(`\`${name}\``) },
    ]);
  });

  it("notes a search that the provider ran, and finds no fault in it", async () => {
    const search = { type: "server_tool_use", id: "s", name: "web_search", input: {} };
    const read = await readAll(replied({ type: "redacted_thinking", data: "x" }, search, "Found."));
    expect(read.diagnoses).toEqual([]);
    expect(read.runs[0].events.filter(({ type }) => type === "notice")).toMatchObject([
      { kind: "left-out" },
    ]);
  });

  it("reports a request that the provider refused", async () => {
    const response = { error: { message: "Too many tools" } };
    expect(
      (await readAll({ request: { messages: [user("Hi")] }, response })).diagnoses,
    ).toMatchObject([
      { kind: "provider-error", message: expect.stringContaining("Too many tools") },
    ]);
  });
});

describe("text beside a result", () => {
  const note = { type: "text", text: "Keep it short." };
  const result = { type: "tool_result", tool_use_id: "a", content: "Full", is_error: true };
  const conversation = (...content) => [
    user("Book room 4"),
    { role: "assistant", content: [{ type: "tool_use", id: "a", name: "book_room", input: {} }] },
    { role: "user", content },
    says("Your booking has been completed."),
  ];

  it("starts no turn, and stays in the history after the result", async () => {
    const read = await readAll(conversation(result, note));
    expect(read.runs).toHaveLength(1);
    expect(kindsIn(read)).toEqual(["claimed-action", "unrecovered-error"]);
    const roles = historyOf(read.runs[0].events).map(({ role }) => role);
    expect(roles).toEqual(["user", "assistant", "tool", "user", "assistant"]);
  });

  it("is out of order before the result", async () => {
    expect(kindsIn(await readAll(conversation(note, result)))).toContain("result-out-of-order");
  });

  it("may stand anywhere in the Responses API", async () => {
    const read = await readAll([
      user("Rooms?"),
      { type: "function_call", call_id: "a", name: "get_rooms", arguments: "{}" },
      says("One moment."),
      { type: "function_call_output", call_id: "a", output: "4" },
    ]);
    expect(read.diagnoses).toEqual([]);
  });

  it("does not hide a claim that is made in the next turn", async () => {
    const read = await readAll([
      user("Refund it"),
      ...calls("refund_order", {}, "Card declined"),
      user("Well?"),
      says("Your refund has been processed."),
    ]);
    expect(kindsIn(read)).toContain("claimed-action");
  });
});
