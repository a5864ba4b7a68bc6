import { expect, test } from "vitest";
import { parseJsonOrThrow } from "@/lib/utils/json";
import { readCases } from "./read-cases";
import { contentOf, withCasesChanged } from "./write-cases";

const FILES = {
  "a.jsonl":
    '// Note\n{"prompt": "One", "expect": ["a"], "ticket": "T-1"}\n{"prompt": "Two", "expect": []}\n{"prompt":   "Three", "expect": []}',
  "a.json":
    '{"note": "Note", "cases": [\n  {"prompt": "One", "expect": ["a"], "ticket": "T-1"},\n  {"prompt": "Two", "expect": []},\n  {"prompt":   "Three", "expect": []}\n]}\n',
  "a.yaml":
    "\ufeff# Note\r\ncases:\r\n  - prompt: One\r\n    tool: a\r\n    ticket: T-1\r\n  - {prompt: Two, expect: []}\r\n  - expect: []\r\n    prompt:   Three # Last\r\nowner: us\r\n",
  "b.yaml":
    "# Note\nprompt: One\ntool: a\nticket: T-1\n---\nprompt: Two\nexpect: []\n---\nprompt:   Three\nexpect: []\n",
  "a.csv": "Note\r\nQuestion;Tool;Ticket\r\nOne;a;T-1\r\nTwo;;\r\n  Three;;",
};
const kept = {
  id: "new",
  prompt: '=SUM(1; "x")\n- a: #b',
  history: [
    { role: "user", text: "Hi" },
    { role: "assistant", parts: [{ type: "text", text: "Yes?" }] },
  ],
  expect: [{ tool: "b", arguments: parseJsonOrThrow('{"id": 12345678901234567890}') }],
};
const changed = { id: "x", prompt: "First", expect: [{ tool: "a" }, { tool: "b" }], ordered: true };

test.each(Object.entries(FILES))(
  "cases are added, changed and removed in %s, and the rest stays",
  (path, text) => {
    const written = withCasesChanged({ path, text }, [
      { at: 0, test: changed },
      { at: 1 },
      { test: kept },
    ]);
    const third = readCases([{ path, text }]).cases[2];
    expect(readCases([{ path, text: written }]).cases.map(contentOf)).toEqual(
      [changed, third, kept].map(contentOf),
    );
    for (const piece of ["Note", "T-1", "\ufeff", "# Last", "owner: us", '  "Three"', "  Three"])
      expect(written.includes(piece)).toBe(text.includes(piece));
    expect(/[^\r]\n/.test(written)).toBe(!text.includes("\r\n"));
    expect(written).not.toMatch(/(^|[\n;])"?=/);
  },
);
