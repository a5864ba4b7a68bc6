import { readdirSync } from "node:fs";
import { convertToModelMessages } from "ai";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { RunEvent } from "@/lib/domain/event";
import { datasetPath, noDatasets, readDataset } from "@/test-support/datasets";
import { calls, LOST_PARCEL, readAll, says, user } from "@/test-support/transcripts";
import { openShop } from "@/test-support/whetstone";
import { historyOf } from "../history";
import { timelineOf } from "../timeline/timeline";

describe("formats", () => {
  it.each([
    ["compatible", "OpenAI Chat"],
    ["openai", "OpenAI Responses"],
    ["anthropic", "Anthropic"],
    ["google", "Gemini"],
  ])("reads the request that the %s SDK sends", async (provider, format) => {
    const echo = (text) => ({ name: "echo", arguments: { text } });
    const script = [
      { reasoning: "Hm.", calls: [echo("a"), echo("b")] },
      { calls: [echo({})] },
      { text: "Done." },
    ];
    const shop = await openShop(script, { system: "Be brief." });
    const request = {
      projectId: shop.projectId,
      prompt: "Echo",
      model: shop.provider.settings(provider),
    };
    await shop.watch((await shop.runs.start(request)).runId);

    const { runs, calls } = await readAll(shop.provider.requests.at(-1).body);
    expect(runs).toHaveLength(1);
    expect(runs[0].events[0]).toMatchObject({ format, timed: false, toolsInferred: false });
    expect(runs[0].setup.system).toBe("Be brief.");
    expect(calls).toMatchObject([
      { step: 1, arguments: { text: "a" }, outcome: "ok", result: { text: "a" } },
      { step: 1, arguments: { text: "b" }, outcome: "ok", result: { text: "b" } },
      { step: 2, outcome: "invalid-arguments" },
    ]);
  });

  it("leaves out a free-text tool of Chat Completions, with its call and result", async () => {
    const custom = { id: "free", type: "custom", custom: { name: "sql", input: "SELECT 1" } };
    const read = await readAll({
      tools: [{ type: "custom", custom: { name: "sql" } }, ...LOST_PARCEL.tools],
      messages: [
        user("Show shipment A-1"),
        { role: "assistant", content: null, tool_calls: [custom] },
        { role: "tool", tool_call_id: "free", content: "1" },
        ...calls("get_shipment", { order_id: "A-1" }, { state: "delivered" }),
        says("It was delivered."),
      ],
    });
    expect(read.calls).toMatchObject([{ name: "get_shipment", outcome: "ok" }]);
    expect(read.runs[0].setup.tools).toHaveLength(2);
    expect(read.diagnoses).toEqual([]);
  });

  it("reads the AI SDK's UI messages, and the model messages that it makes of them", async () => {
    const tool = (toolCallId, rest) => ({
      type: "tool-get_tide",
      toolCallId,
      input: { port: toolCallId },
      ...rest,
    });
    const ui = [
      { id: "1", role: "user", parts: [{ type: "text", text: "Tides?" }] },
      {
        id: "2",
        role: "assistant",
        parts: [
          { type: "step-start" },
          tool("Hull", { state: "output-available", output: { high: "06:10" } }),
          tool("Bern", { state: "output-error", errorText: "No sea there" }),
          { type: "step-start" },
          { type: "text", text: "06:10 in Hull." },
        ],
      },
    ];
    for (const messages of [ui, await convertToModelMessages(ui)]) {
      const { runs, calls } = await readAll(messages);
      expect(calls).toMatchObject([
        { step: 1, name: "get_tide", outcome: "ok", result: { high: "06:10" } },
        { step: 1, outcome: "tool-error", error: { message: "No sea there" } },
      ]);
      expect(historyOf(runs[0].events).at(-1)).toEqual({
        role: "assistant",
        parts: [{ type: "text", text: "06:10 in Hull." }],
      });
      expect(runs[0].setup.tools).toMatchObject([
        { name: "get_tide", inputSchema: { required: ["port"] } },
      ]);
    }
  });

  function exported(...spans) {
    const encoded = spans.map(([from, to, attributes, status]) => ({
      traceId: "t1",
      startTimeUnixNano: `1700000000${String(from).padStart(3, "0")}000000`,
      endTimeUnixNano: `1700000000${String(to).padStart(3, "0")}000000`,
      status,
      attributes: Object.entries(attributes).map(([key, value]) => ({
        key: `gen_ai.${key}`,
        value: { stringValue: typeof value === "string" ? value : JSON.stringify(value) },
      })),
    }));
    return JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans: encoded }] }] });
  }

  it("reads a trace whose spans came out of order on several lines, with their own times", async () => {
    const asked = { role: "user", parts: [{ type: "text", content: "Tide?" }] };
    const called = {
      role: "assistant",
      parts: [{ type: "tool_call", id: "c1", name: "get_tide", arguments: { port: "Hull" } }],
    };
    const told = {
      role: "tool",
      parts: [{ type: "tool_call_response", id: "c1", response: "06:10" }],
    };
    const answer = { role: "assistant", parts: [{ type: "text", content: "06:10." }] };
    const chat = (input, output) => ({
      "operation.name": "chat",
      "input.messages": input,
      "output.messages": [output],
    });
    const { runs, calls, diagnoses } = await readAll(
      [
        exported([300, 500, chat([asked, called, told], answer)]),
        exported(
          [
            110,
            290,
            { "operation.name": "execute_tool", "tool.name": "get_tide", "tool.call.id": "c1" },
          ],
          [0, 100, chat([asked], called)],
        ),
      ].join("\n"),
    );
    expect(runs).toHaveLength(1);
    expect(calls).toMatchObject([{ arguments: { port: "Hull" }, outcome: "ok", result: "06:10" }]);
    expect(timelineOf(runs[0].events)).toMatchObject({
      question: "Tide?",
      untimed: false,
      rows: [
        { from: 0, to: 100 },
        { from: 110, to: 290 },
        { from: 300, to: 500, text: "06:10." },
      ],
    });
    expect(diagnoses).toEqual([]);
  });

  it("does not judge content that spans left out", async () => {
    const tool = { "operation.name": "execute_tool", "tool.name": "get_tide" };
    const chat = { "operation.name": "chat" };
    const spans = [
      [0, 1, chat],
      [2, 3, tool],
      [4, 5, tool],
      [6, 7, tool],
      [8, 9, { ...tool, "tool.name": "send_mail" }, { code: 2, message: "Down" }],
    ];
    const { calls, diagnoses } = await readAll(exported(...spans));
    expect(calls.map(({ outcome }) => outcome)).toEqual(["ok", "ok", "ok", "tool-error"]);
    expect(diagnoses.map(({ kind }) => kind)).toEqual(["unrecovered-error"]);
  });
});

describe("files", () => {
  const line = JSON.stringify(LOST_PARCEL);

  it.each([
    ["indented", JSON.stringify(LOST_PARCEL, null, 2), 1],
    [
      "with a BOM and CRLF",
      `\uFEFF${JSON.stringify(LOST_PARCEL, null, 2).replaceAll("\n", "\r\n")}\r\n`,
      1,
    ],
    ["a message a line", LOST_PARCEL.messages.map((each) => JSON.stringify(each)).join("\n"), 1],
    ["in a code fence", `\`\`\`json\n${JSON.stringify(LOST_PARCEL, null, 2)}\n\`\`\``, 1],
    ["an array", `[\n${line},\n${line}\n]`, 2],
    ["an array of message lists", JSON.stringify([LOST_PARCEL.messages, LOST_PARCEL.messages]), 2],
    ["lines, some empty", `\n${line}\n\n${line}\n${JSON.stringify(LOST_PARCEL.messages)}`, 3],
  ])("reads a file that is %s, however it is cut into chunks", async (_how, text, count) => {
    const { conversations, calls, problems } = await readAll(text, 7);
    expect([conversations.length, calls.length, problems]).toEqual([count, 2 * count, []]);
  });

  it("names each bad line and keeps the rest, even if the first is bad", async () => {
    const lines = [
      line.slice(0, 90),
      line,
      line,
      '{"messages":[{"role":"robot"}]}',
      "{}",
      "[".repeat(9_000) + "]".repeat(9_000),
      line,
    ];
    const { conversations, problems } = await readAll(lines.join("\n"));
    expect(conversations).toHaveLength(3);
    expect(problems).toEqual(
      [
        /^line 1: .*not valid JSON/,
        /^line 4: .*"robot"/,
        /^line 5: .*no conversation/,
        /^line 6: .*nests deeper/,
      ].map((each) => expect.stringMatching(each)),
    );
  });

  it("names the line at fault in an indented file", async () => {
    const { problems } = await readAll(
      '{\n  "messages": [\n    {"role": "user" "content": ""}\n  ]\n}',
    );
    expect(problems).toEqual([": It is not valid JSON: comma expected on line 3."]);
  });

  it("gives valid events and a history that providers accept, whatever messages are lost", async () => {
    const messages = [
      user("A"),
      ...calls("a", {}, "1"),
      ...calls("b", "{", "2"),
      says("B"),
      user("C"),
      ...calls("a", {}, "3"),
    ];
    await fc.assert(
      fc.asyncProperty(
        fc.shuffledSubarray([...messages, ...messages], { minLength: 1 }),
        async (some) => {
          const events = (await readAll(some)).runs.flatMap((run) =>
            run.events.map((event) => RunEvent.parse(event)),
          );
          const history = historyOf(events);
          const made = history.flatMap(({ parts = [] }) =>
            parts.filter(({ type }) => type === "call").map(({ id }) => id),
          );
          expect(new Set(made).size).toBe(some.filter((each) => each.tool_calls).length);
          expect(
            history.flatMap(({ results = [] }) => results.map(({ callId }) => callId)),
          ).toEqual(made);
          expect(events.every(({ at }) => at === 0)).toBe(true);
        },
      ),
      { seed: 7, numRuns: 100 },
    );
  });
});

it.skipIf(noDatasets)(
  "reads 16 real conversations whole, and raises no guess about them",
  async () => {
    const lines = readdirSync(datasetPath("transcripts")).map((name) =>
      JSON.stringify(JSON.parse(readDataset(`transcripts/${name}`))),
    );
    const { conversations, calls, diagnoses } = await readAll(lines.join("\n"));
    const count = (wanted) => calls.filter(({ outcome }) => outcome === wanted).length;
    expect([conversations.length, calls.length, count("tool-error"), count("ok")]).toEqual([
      16, 130, 15, 115,
    ]);
    expect(diagnoses.map(({ kind }) => kind).sort()).toEqual([
      "call-loop",
      ...Array(3).fill("unrecovered-error"),
    ]);
  },
);
