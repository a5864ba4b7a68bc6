import { describe, expect, test } from "vitest";
import { Case } from "@/lib/domain/case";
import { noDatasets, readDataset, readDatasetLines } from "@/test-support/datasets";
import { wrongValue } from "../grading/match-arguments";
import { readCases } from "./read-cases";

const toolIds = new Set(["get_order", "refund"]);
const read = (text, path = "Pasted cases") => readCases([{ path, text }], { toolIds }).cases;

const ROWS = [
  {
    prompt: "Where is 7, please?",
    expect: [{ tool: "get_order", arguments: { id: 7 } }],
    group: "where",
  },
  {
    prompt: "Check it and refund it",
    expect: [{ tool: "get_order" }, { tool: "refund" }],
    ordered: true,
  },
  { prompt: "Hello", expect: [], forbidden: ["refund"] },
];
const LINES = ROWS.map((row) => JSON.stringify(row)).join("\n");
const CSV = `prompt,tool,arguments,ordered,forbidden,group
"Where is 7, please?",get_order,"{""id"": 7}",,,where
Check it and refund it,"get_order, refund",,yes,,
Hello,,,,refund,`;

test.each([
  ["JSON Lines", LINES],
  ["JSON Lines from Windows", `\uFEFF${LINES.replaceAll("\n", "\r\n\r\n")}\r\n`],
  ["a JSON list", JSON.stringify(ROWS, null, 2)],
  ["a JSON object", JSON.stringify({ cases: ROWS })],
  [
    "YAML",
    `- Question: Where is 7, please?
  tool: get_order
  args: { id: 7 }
  group: where
  note: mine
- { prompt: Check it and refund it, expect: [get_order, refund], ordered: true }
- { prompt: Hello, expect: none, forbidden: refund }`,
  ],
  ["CSV", CSV],
  ["CSV from a chat", ["```csv", CSV, "```\n"].join("\n")],
  [
    "a spreadsheet's CSV",
    `\uFEFFOur cases;;\r\n;;\r\n Question ;Expected Tool;Arguments;ORDERED;Forbidden;Group\r\nWhere is 7, please?;get_order ;"{""id"": 7}";FALSE;;where\r\n;;;;;\r\nCheck it and refund it;get_order|refund;;TRUE;;\r\nHello;None;;;refund;\r\n`,
  ],
])("%s gives the same cases", (_, text) => {
  expect(read(text)).toEqual(ROWS.map((row, index) => ({ ...row, id: `case-${index + 1}` })));
});

// biome-ignore format: a table
test.each([
  [`${LINES}\n\n{"prompt":"a","expect":["get_ordr"]}`, 'f:5: There is no tool "get_ordr". Did you mean get_order?'],
  [`${LINES}\n{"prompt":"a","expect":[}`, "f:4: "],
  ['{"prompt":"a"}', 'f:1: The case has no "expect"'],
  ['{"expect":[]}', "f:1: The case has no question"],
  ['{"prompt":"a","expect":[],"forbiden":["refund"]}', 'Did you mean "forbidden"?'],
  ['{"prompt":"a","expect":[{"tool":"refund","params":{}}]}', 'An expected call has "params"'],
  ['{"prompt":"a","expect":["refund"],"forbidden":["refund"]}', "both wanted and forbidden"],
  ["- prompt: a\n  expect: []\n- prompt: b\n  expect: [nope]", "f:3: There is no tool"],
  ['prompt,tool\n"two\nlines",refund\nWell, where is it,get_order', "f:4: The row has 3 cells and the header 2"],
  ['prompt,tool,arguments\na,refund,{id: 7}', 'f:2: "arguments" is not valid JSON'],
  ['prompt,tool\n"open,refund\nb,refund', "f:2: A quote is not closed"],
  ["", "There are no cases in f."],
])("a mistake is named with its line: %#", (text, message) => {
  expect(() => read(text, "f")).toThrow(message);
});

test("a conversation so far ends in the question", () => {
  const messages = [
    ["system", "Be brief."],
    ["user", "Hi"],
    ["assistant", "Hello"],
    ["user", "Refund it"],
  ];
  const row = {
    messages: messages.map(([role, content]) => ({ role, content })),
    expect: ["refund"],
  };
  expect(read(JSON.stringify(row))[0]).toMatchObject({
    prompt: "Refund it",
    system: "Be brief.",
    history: [
      { role: "user", text: "Hi" },
      { role: "assistant", parts: [{ type: "text", text: "Hello" }] },
    ],
  });
});

test("a stored case reads back whole, under a new id if its own is taken", () => {
  const stored: Case = {
    id: "a",
    prompt: "q",
    history: [
      { role: "assistant", parts: [{ type: "call", id: "1", name: "own", arguments: "{}" }] },
      { role: "tool", results: [{ callId: "1", name: "own", isError: false, content: 1 }] },
    ],
    system: "s",
    expect: [{ tool: "own", arguments: { a: [1] }, accepted: { a: [[1], ""] } }],
    ordered: true,
    allowed: ["own"],
    answer: ["[1], yes"],
    labelledBy: "dataset",
    group: "g",
    tools: [{ name: "own", description: "d", inputSchema: { type: "object", properties: {} } }],
  };
  const file = { path: "cases.jsonl", text: JSON.stringify(stored) };
  expect(readCases([file], { toolIds }).cases).toEqual([stored]);
  expect(readCases([file], { takenIds: ["a"] }).cases[0].id).toBe("a-2");
});

test("accepted answers judge as BFCL does", () => {
  const accepted = {
    city: ["New York, NY"],
    unit: ["c", ""],
    where: [{ floor: [1, ""], tags: [["a"]] }],
  };
  const wrong = (given) => wrongValue({ tool: "t", accepted }, given, {});
  const good = { city: "new york ny", where: { tags: ["A"] } };
  expect(wrong(good)).toBeUndefined();
  expect(wrong({ ...good, unit: "f" })).toBe('`unit` was `"f"`, and should be `"c"` or left out');
  for (const change of [{ city: "York" }, { more: 1 }, { where: { tags: ["a"], floor: "1" } }]) {
    expect(wrong({ ...good, ...change })).toBeDefined();
  }
});

describe.skipIf(noDatasets)("BFCL", () => {
  const file = (path) => ({ path, text: readDataset(`bfcl/${path}`) });
  const ANSWERED = [
    "simple_python",
    "multiple",
    "parallel",
    "parallel_multiple",
    "live_simple",
    "live_multiple",
  ];

  /** The first accepted value of each parameter. */
  function answerFrom(option) {
    if (Array.isArray(option)) return option.map(answerFrom);
    if (typeof option !== "object" || option === null) return option;
    const firsts = Object.entries(option).map(([name, values]) => [
      name,
      answerFrom([values].flat()[0]),
    ]);
    return Object.fromEntries(firsts.filter(([, value]) => value !== ""));
  }

  test.each(ANSWERED)("%s is read whole, and its own answers pass", (category) => {
    const name = `BFCL_v4_${category}.json`;
    const { cases } = readCases([file(`possible_answer/${name}`), file(name)]);
    expect(cases.map(({ id }) => id)).toEqual(readDatasetLines(`bfcl/${name}`).map(({ id }) => id));
    for (const each of cases) {
      expect(Case.parse(each).expect.length).toBeGreaterThan(0);
      for (const call of each.expect) {
        expect(wrongValue(call, answerFrom(call.accepted), {}), each.id).toBeUndefined();
      }
    }
  });

  test("irrelevance needs no answers, and the others ask for theirs", () => {
    const { cases } = readCases([file("BFCL_v4_irrelevance.json")]);
    expect(cases.map((each) => each.expect)).toEqual(Array(120).fill([]));
    expect(() => readCases([file("BFCL_v4_parallel.json")])).toThrow(/json:1: .*possible_answer/);
  });
});

test("reads a table under the headings that the app shows", () => {
  const text = "Question\tShould call\nHello\tno call\nAny news?\tnews\n";
  expect(readCases([{ path: "a.tsv", text }]).cases).toMatchObject([
    { prompt: "Hello", expect: [] },
    { prompt: "Any news?", expect: [{ tool: "news" }] },
  ]);
});

test.each([
  ["a.jsonl", '{"prompt":"a","expect":[]}\n{"prompt":"b","expect":[],"note":"x"}', "note", 2],
  ["a.jsonl", '{"prompt":"a","input":"b","expect":[]}', "input", 1],
  ["a.yaml", "owner: me\ncases:\n  - prompt: a\n    expect: []", "owner", 1],
  ["a.csv", "prompt,tool,Results\na,,passed", "Results", 2],
])("names what it ignores in %s: %j", (path, text, name, line) => {
  expect(readCases([{ path, text }]).ignoredFields).toEqual([{ name, where: `${path}:${line}` }]);
});

test.each([
  ['{"prompt":"a","expect":[],"mocks":{"news":1}}', /:1: There is no field "mocks"/],
  ["mocks: {news: 1}\ncases: [{prompt: a, expect: []}]", /:1: There is no field "mocks"/],
  ['{"prompt":"a","expect":[],"anwser":"b"}', /Did you mean "answer"/],
  ['{"prompt":"a","expect":[],"forbidden_tools":["b"]}', /Did you mean "forbidden"/],
])("refuses a field that would change the result: %j", (text, message) => {
  expect(() => read(text)).toThrow(message);
});
