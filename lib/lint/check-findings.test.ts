import { expect, it } from "vitest";
import { spec } from "@/test-support/lint-rule";
import { casesToCheck, createJudge } from "./check-findings";

const tools = ["a", "b", "c"].map(spec);
const finding = (harm, ids, more = {}) => ({ harm, tools: ids, severity: "warning", ...more });
const asking = (tool, count, call = {}) =>
  Array.from({ length: count }, (_, at) => ({
    id: `${tool}${at}`,
    prompt: "?",
    expect: [{ tool, ...call }],
  }));

/** `wrong` has, by case, what differs from a right answer. */
function judge(about, cases, wrong = {}) {
  const trials = cases.map(({ id, expect: [{ tool }] }) => {
    const { called = tool, ...grade } = wrong[id] ?? {};
    return {
      caseId: id,
      runId: id,
      grade: { firstTry: !wrong[id], confusions: [{ expected: tool, called }], ...grade },
    };
  });
  return createJudge(tools, cases, trials)(about);
}

it("confirms a mix-up only by a call of the other tool", () => {
  const cases = [...asking("a", 3), ...asking("b", 3)];
  const pair = finding("mix-up", ["a", "b"]);
  expect(judge(pair, cases, { b1: { called: "a" } })).toMatchObject({
    verdict: "confirmed",
    words: expect.stringContaining("1 of 6 cases"),
    runId: "b1",
  });
  expect(judge(pair, cases, { b1: { called: "c" } }).verdict).toBe("cleared");
});

it("clears nothing on few cases, on one side of a pair, or on outages", () => {
  const pair = finding("mix-up", ["a", "b"]);
  expect(judge(pair, [...asking("a", 2), ...asking("b", 2)]).verdict).toBe("untested");
  expect(judge(pair, asking("a", 9)).words).toContain("none tested `b`");
  const down = { a0: { outage: true }, a1: { outage: true } };
  expect(judge(finding("overlooked", ["a"]), asking("a", 6), down).verdict).toBe("untested");
});

it("judges a parameter only by cases that say what it should be", () => {
  const about = finding("bad-arguments", ["a"], { subjects: ["day"] });
  const checked = asking("a", 6, { arguments: { day: "2025-01-31" } });
  const bad = (name) => ({
    a0: { failure: "wrong-values", reason: `Called \`a\`, but \`${name}\` was \`x\`.` },
  });
  expect(judge(about, asking("a", 6)).verdict).toBe("untested");
  expect(judge(about, checked, bad("day")).verdict).toBe("confirmed");
  expect(judge(about, checked, bad("port")).verdict).toBe("cleared");
  expect(judge(about, checked, bad("days")).verdict).toBe("cleared");
  expect(judge({ ...about, severity: "error" }, checked)).toBeUndefined();
});

it("runs a few cases for each tool concerned, and the other tools' for one that attracts calls", () => {
  const cases = [
    ...asking("a", 30),
    ...asking("b", 2),
    { id: "two", expect: [{ tool: "a" }, { tool: "b" }] },
  ];
  expect(casesToCheck([finding("overlooked", ["a"])], tools, cases)).toHaveLength(10);
  expect(casesToCheck([finding("overused", ["a"])], tools, cases)).toEqual(asking("b", 2));
  expect(casesToCheck([finding("waste", ["a"])], tools, cases)).toEqual([]);
});
