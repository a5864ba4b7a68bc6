import fc from "fast-check";
import { expect, test } from "vitest";
import { exampleCalls, parameterHints } from "./argument-rules";
import { verbsLast } from "./name-rules";
import { mayBeQuoted, tellingWords } from "./questions";
import { constrainValues, requireArguments, usualDefault } from "./schema-rules";
import { ownText, withOwnText, withSection } from "./sections";
import { patternOf } from "./value-pattern";

test.each([
  [["Austin, TX", "Paris, France"], '^[^,"]+, [^,"]+$'],
  [["ORD-1004", "ORD-2210", "INV-0007"], "^[A-Z]{3}-[0-9]{4}$"],
  [["10:00", "9:30"], "^[0-9]+:[0-9]+$"],
  [["Austin, TX", "Paris"], undefined],
  [["Austin", "Paris", "Oslo"], undefined],
  [["ORD-1004"], undefined],
])("the pattern of %j", (values, pattern) => {
  expect(patternOf(values)).toBe(pattern);
});

test("a pattern never refuses a value that it was made from", () => {
  const value = fc.string({ unit: fc.constantFrom(...'aZ9 ,-:/@_#.$("\\') });
  fc.assert(
    fc.property(fc.array(value, { maxLength: 4 }), (values) => {
      const pattern = new RegExp(patternOf(values) ?? "", "u");
      expect(values.filter((each) => !pattern.test(each))).toEqual([]);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("a section replaces its earlier self, and leaves the author's text and lists alone", () => {
  const own = "Finds orders.\n- Open ones first";
  const once = withSection(withSection(own, "questions", ["Old?"]), "calls", ["a -> {}"]);
  const twice = withSection(once, "questions", ["New\nline?"]);
  expect(twice).toBe(`${own}\nExample calls:\n- a -> {}\nUse it for requests like:\n- New line?`);
  expect(ownText(twice)).toBe(own);
  expect(withOwnText(twice, "Lists orders.")).toBe(twice.replace(own, "Lists orders."));
});

test.each([
  ["Refund order ORD-1004 of 2023-05-02", true],
  ["Mail ann@example.com", false],
  ["Charge 4242 4242 4242 4242", false],
  ["Open https://example.com/a", false],
  ["Use sk-abcdef0123456789abcdef", false],
])("%s may be quoted: %s", (question, may) => {
  expect(mayBeQuoted(question)).toBe(may);
});

test("telling words leave out names, and words that other tools' questions share", () => {
  const asking = (prompt, tool) => ({ id: prompt, prompt, expect: [{ tool }] });
  const cases = [
    asking("Acme Robotics wants an order refunded", "refund"),
    asking("Refund the order of Acme", "refund"),
    asking("Show the order", "get"),
    asking("Where is my order?", "get"),
  ];
  expect(tellingWords("refund", cases)).toEqual(["refunded", "wants"]);
});

test("the verb goes last only if a shared one draws calls, and the examples use the new names", () => {
  const names = ["getOrder", "getCustomer", "refundOrder", "weather_report", "ping"];
  const tools = names.map((name) => ({ id: name, name, description: "", inputSchema: {} }));
  const refund = { id: "1", prompt: "Money back, please", expect: [{ tool: "refundOrder" }] };
  const editsIfCalled = (calledId) => {
    const mistakes = [{ kind: "confused", test: refund, toolId: "refundOrder", calledId }];
    const evidence = { tools, cases: [refund], quotable: [refund], mistakes };
    return verbsLast.propose(evidence).flatMap(({ edits }) => edits);
  };
  expect(editsIfCalled("getOrder").map(({ name, text }) => name ?? text)).toEqual([
    "orderGet",
    "customerGet",
    "orderRefund",
    "Use it for requests like:\n- Money back, please -> orderRefund",
  ]);
  expect(editsIfCalled("ping")).toEqual([]);
});

test.each([
  [{ $absent: true }, /Leave this out/],
  [{ $matches: "^[A-Z]+$" }, /^\[\]$/],
  [{ $oneOf: ["a", "b"] }, /^\[\]$/],
  [[{ $contains: "a" }], /^\[\]$/],
])("no edit takes the matcher %j for a value", async (wanted, edit) => {
  const inputSchema = { type: "object", properties: { unit: {} } };
  const tools = [{ id: "t", name: "t", description: "Measures.", inputSchema }];
  const cases = ["One", "Two", "Three"].map((prompt) => ({
    id: prompt,
    prompt,
    expect: [{ tool: "t", arguments: { unit: wanted } }],
  }));
  const wrong = { toolId: "t", kind: "wrong-value", parameter: "unit", given: "x" };
  const mistakes = cases.map((test) => ({ ...wrong, test, wanted, input: { unit: "x" } }));
  const evidence = { tools, cases, quotable: cases, mistakes, model: { provider: "openai" } };
  const rules = [parameterHints, exampleCalls, constrainValues, requireArguments, usualDefault];
  const proposals = (await Promise.all(rules.map((rule) => rule.propose(evidence)))).flat();
  const edits = JSON.stringify(proposals.flatMap((proposal) => proposal.edits));
  expect(edits).toMatch(edit);
  expect(edits).not.toContain("$");
});
