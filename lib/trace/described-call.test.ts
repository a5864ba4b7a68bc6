import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { datasetPath, noDatasets, readDatasetLines } from "@/test-support/datasets";
import { playTurn } from "@/test-support/play-turn";
import { describedCallNotice } from "./described-call";

const TOOLS = ["tide", "get_weather"];
const partsOf = (text, reasoning = "") => [
  { type: "reasoning", text: reasoning },
  { type: "text", text },
];
const noticeOf = (text, reasoning) => describedCallNotice(partsOf(text, reasoning), TOOLS);

const JSON_CALL = '{"name": "tide", "arguments": {"port": "Brest"}}';
const KIMI =
  '<|tool_calls_section_begin|><|tool_call_begin|>functions.tide:0<|tool_call_argument_begin|>{"port": "Brest"}<|tool_call_end|><|tool_calls_section_end|>';

// One call, as each family's chat template renders it. The parsers' names are those that vLLM registers.
const FAMILIES = [
  ["hermes", `<tool_call>\n${JSON_CALL}\n</tool_call>`],
  [
    "qwen3_coder",
    "<tool_call>\n<function=tide>\n<parameter=port>\nBrest\n</parameter>\n</function>\n</tool_call>",
  ],
  ["glm47", "<tool_call>tide<arg_key>port</arg_key><arg_value>Brest</arg_value></tool_call>"],
  ["kimi_k2", KIMI],
  ["kimi_k3", '<|open|>tools<|sep|><|open|>call tool="tide" index="1"<|sep|><|close|>call<|sep|>'],
  [
    "deepseek_v3",
    '<｜tool▁call▁begin｜>function<｜tool▁sep｜>tide\n```json\n{"port": "Brest"}\n```<｜tool▁call▁end｜>',
  ],
  [
    "deepseek_v31",
    '<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>tide<｜tool▁sep｜>{"port": "Brest"}<｜tool▁call▁end｜>',
  ],
  ["deepseek_v32", '<｜DSML｜function_calls>\n<｜DSML｜invoke name="tide">\n</｜DSML｜invoke>'],
  ["deepseek_v4", '<｜DSML｜tool_calls>\n<｜DSML｜invoke name="tide">\n</｜DSML｜invoke>'],
  ["openai", ' to=functions.tide<|channel|>commentary json<|message|>{"port": "Brest"}<|call|>'],
  ["mistral", '[TOOL_CALLS]tide[ARGS]{"port": "Brest"}'],
  ["llama3_json", '{"name": "tide", "parameters": {"port": "Brest"}}'],
  ["pythonic", '[tide(port="Brest")]'],
  ["gemma4", '<|tool_call>call:tide{port:<|"|>Brest<|"|>}<tool_call|>'],
  ["minimax_m2", '<minimax:tool_call>\n<invoke name="tide">\n</invoke>\n</minimax:tool_call>'],
  ["seed_oss", "<seed:tool_call>\n<function=tide>\n</function>\n</seed:tool_call>"],
  ["lfm2", '<|tool_call_start|>[tide(port="Brest")]<|tool_call_end|>'],
  ["cohere_command3", '<|START_ACTION|>[{"tool_name": "tide", "parameters": {}}]<|END_ACTION|>'],
];

test.each(FAMILIES)(
  "names the parser %s, and finds its call in the reasoning too",
  (parser, call) => {
    expect(noticeOf(call).message).toMatch(
      new RegExp(`^The answer holds a call to tide .*--tool-call-parser ${parser}\``),
    );
    expect(noticeOf("", `I need the table.\n${call}`).message).toMatch(
      /^The reasoning holds a call to tide .*reasoning parser/,
    );
  },
);

test.each([
  `<TOOLCALL>[${JSON_CALL}]</TOOLCALL>`,
  '<function=tide>{"port": "Brest"}</function>',
  `\`\`\`json\n${JSON_CALL}\n\`\`\``,
  'Looking.\n```tool_code\nprint(default_api.tide(port="Brest"))\n```',
  'Thought: I need it.\nAction: tide\nAction Input: {"port": "Brest"}',
  '{"arguments": {"port": "Brest"}, "name": "tide"}',
  // With the special tokens dropped.
  'functions.tide:0{"port": "Brest"}',
  'tide{"port": "Brest"}',
  'assistantcommentary to=functions.tide json{"port": "Brest"}',
])("%s is a leaked call to tide", (text) => {
  expect(noticeOf(text)).toMatchObject({
    kind: "call-as-text",
    message: expect.stringContaining("to tide"),
  });
});

test("blames the JSON, and not the parser, when that is invalid", () => {
  expect(noticeOf('<tool_call>{"name": "tide", "arguments": {"po').message).toContain(
    "JSON is invalid",
  );
});

test.each(["I will use the `get_weather` tool. One moment.", "Sure! Let me look that up for you."])(
  "%s announces a call",
  (text) => expect(noticeOf(text).kind).toBe("described-call"),
);

test.each([
  ['It looks like this:\n```json\n{"name":"tide","arguments":{}}\n```'],
  ['{"name": "Brest", "arguments": 3}'],
  ['The tool is {"name": "tide", "parameters": {"type": "object", "properties": {}}}.'],
  ["Qwen wraps its calls in `<tool_call>` tags."],
  ['You could run tide(port="Brest") yourself.'],
  ["I used get_weather, and it is 4 degrees."],
  ["Let me check. It is 4 degrees."],
  ["Tell me the port, and I'll call tide once I have it."],
  ["Shall I call tide?"],
  ["Let me know what else you need."],
  ["Which port?", `I could write <tool_call>${JSON_CALL}</tool_call>, but no port was given.`],
  ["Which port?", `Perhaps ${JSON_CALL}`],
  ["", "Calls go in <tool_call> tags, but none is needed."],
])("%s is an answer", (text, reasoning) => {
  expect(noticeOf(text, reasoning)).toBeUndefined();
});

// MoonshotAI/Kimi-K2#89.
test("the loop names a call in the reasoning, and asks for it again", async () => {
  const reply = {
    parts: [{ type: "reasoning", text: `I need the table. ${KIMI}` }],
    finish: "stop",
  };
  const { events, runs } = await playTurn({ tools: { tide: {} }, replies: [reply, [["tide"]]] });
  const notices = events.filter(({ type }) => type === "notice").map(({ kind }) => kind);
  expect([notices, runs.length]).toEqual([["call-as-text"], 1]);
});

describe.skipIf(noDatasets)(
  "on what twelve open models answered (needs WHETSTONE_DATASETS)",
  () => {
    const linesIn = (folder) =>
      readdirSync(datasetPath(folder))
        .filter((name) => name.includes(".json"))
        .flatMap((name) => readDatasetLines(`${folder}/${name}`));

    test("finds nearly every call, and none in a reply that has no tool's name or tag", () => {
      const toolsOf = new Map(
        linesIn("bfcl").map((row) => [row.id, row.function.map(({ name }) => name)]),
      );
      const counts = { calls: 0, found: 0, falseAlarms: 0 };
      for (const { id, result } of linesIn("model-outputs/raw")) {
        const names = toolsOf.get(id);
        if (!names || typeof result !== "string") continue;
        const isFound = describedCallNotice(partsOf(result), names)?.kind === "call-as-text";
        // BFCL's prompts ask for the call alone, so a reply that opens with a bracket and names a tool is one.
        const isNamed = names.some((name) => result.includes(name));
        const isCall = isNamed && /^\s*[[{<]/.test(result) && /[(:]/.test(result);
        counts.calls += isCall;
        counts.found += isCall && isFound;
        counts.falseAlarms += isFound && !isNamed && !/^\s*[[{<]|<tool_call>/.test(result);
      }
      expect(counts.calls).toBeGreaterThan(9000);
      expect(counts.found / counts.calls).toBeGreaterThan(0.99);
      expect(counts.falseAlarms).toBe(0);
    });
  },
);
