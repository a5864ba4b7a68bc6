import { describe, expect, it } from "vitest";
import { NAIVE } from "@/lib/domain/guard-presets";
import { playTurn } from "@/test-support/play-turn";
import { calls, chatTool, readAll, says, user } from "@/test-support/transcripts";
import { diagnose } from "./diagnose";

const tools = ["get_order", "search_orders", "send_email", "cancel_order", "run_sql", "think"].map(
  (name) => chatTool(name, "", "q"),
);
const q = { q: "17" };
const order = (result: unknown = { id: 17 }) => calls("get_order", q, result);

async function kindsOf(...messages) {
  const { diagnoses } = await readAll({
    tools,
    messages: [user("Help with order 17"), ...messages.flat()],
  });
  return diagnoses.map(({ kind }) => kind);
}

describe("in a transcript", () => {
  it.each([
    ["invented-tool", [calls("get_orders", q, "Error: no such tool"), order()]],
    ["malformed-call", [calls("get_order", "{q: 17}", "Error: bad JSON"), order()]],
    ["invalid-arguments", [calls("get_order", { q: 17 }, { id: 17 })]],
    ["call-loop", [order(), order(), order(), says("It is order 17.")]],
    [
      "unrecovered-error",
      [order("Error: no such order"), calls("think", { q: "hm" }, ""), says("Sorry.")],
    ],
    ["retry-without-wait", [order({ error: { code: 429, message: "Slow down" } }), order()]],
    ["call-without-result", [calls("get_order", q), says("Hello."), user("Well?")]],
    [
      "result-without-call",
      [{ role: "tool", tool_call_id: "gone", content: "17" }, says("Hello.")],
    ],
    [
      "answer-from-nothing",
      [calls("search_orders", q, { items: [], total: 0 }), says("It ships on Friday.")],
    ],
    ["talked-instead", [says("I will call get_order to find it.")]],
    ["talked-instead", [says('{"name": "get_order", "arguments": {"q": "17"}}')]],
    ["result-out-of-order", order().toSpliced(1, 0, { role: "system", content: "Be brief." })],
    ["result-out-of-order", order().toSpliced(1, 0, user("Hurry"))],
    ["result-out-of-order", order().toSpliced(1, 0, says("One moment."))],
    ["claimed-action", [order(), says("I've sent the email.")]],
    ["claimed-action", [says("Your order of May 3 has been cancelled, if that helps.")]],
    ["claimed-action", [order(), says("Your order has been successfully cancelled.")]],
  ])("finds %s", async (kind, messages) => {
    expect(await kindsOf(...messages)).toEqual([kind]);
  });

  it.each([
    ["polling", [order("queued"), order("packing"), order("shipped")]],
    [
      "a read in each turn",
      [order(), says("Yes."), user("Now?"), order(), says("Yes."), user("Now?"), order()],
    ],
    [
      "an error that another tool made up for",
      [order("Error: gone"), calls("search_orders", q, [{ id: 17 }])],
    ],
    [
      "an error that a later turn made up for",
      [order("Error: gone"), says("Which?"), user("That one"), order()],
    ],
    [
      "an empty result that is admitted",
      [calls("search_orders", q, []), says("I couldn't find it.")],
    ],
    [
      "an empty result in another language",
      [calls("search_orders", q, []), says("Ich habe nichts gefunden.")],
    ],
    [
      "an action that returns nothing",
      [calls("send_email", q, ""), says("I have sent the email.")],
    ],
    [
      "an action of an earlier turn",
      [calls("send_email", q, "ok"), says("Done."), user("Sure?"), says("I sent it.")],
    ],
    [
      "an action by a general tool",
      [calls("run_sql", q, "1 row"), says("I've cancelled the order.")],
    ],
    [
      "a report of what a lookup said",
      [order({ status: "cancelled" }), says("Your order has been cancelled.")],
    ],
    [
      "a denial, a condition and an offer",
      [says("I haven't sent it. Once it has been sent, I'll say. Shall I?")],
    ],
    ["a lookup that was completed", [order(), says("I have completed the search.")]],
    ["text in the reply itself", [says("I've created a draft below.")]],
  ])("is quiet about %s", async (_what, messages) => {
    expect(await kindsOf(...messages)).toEqual([]);
  });

  it.each([
    ["Cancellation failed: it has shipped", true],
    ["Error: already cancelled", false],
  ])("judges a described state after the result %j", async (result, isClaim) => {
    const kinds = await kindsOf(calls("cancel_order", q, result), says("Your order is cancelled."));
    expect(kinds.includes("claimed-action")).toBe(isClaim);
  });

  it("names the failed call behind a claim, and says that it is a guess", async () => {
    const messages = [
      user("Mail it"),
      ...calls("send_email", q, "Error: mailbox full"),
      says("I sent the email."),
    ];
    expect((await readAll({ tools, messages })).diagnoses).toMatchObject([
      {
        kind: "claimed-action",
        heuristic: true,
        step: 2,
        toolId: "send_email",
        message: /`send_email` did not succeed/,
      },
      { kind: "unrecovered-error", step: 1 },
    ]);
  });

  it("tells a call that the output limit cut from one that is malformed", async () => {
    const [message] = calls("send_email", '{"q": "Dear');
    const response = { choices: [{ message, finish_reason: "length" }] };
    const read = await readAll({ request: { tools, messages: [user("Mail it")] }, response });
    expect(read.calls).toMatchObject([{ outcome: "truncated" }]);
    expect(read.diagnoses.map(({ kind }) => kind)).toContain("truncation");
  });
});

describe("in a run of the loop", () => {
  const busy = {
    execute: (_input, { run }) => {
      if (run === 1) throw { message: "Busy", status: 429 };
      return "fine";
    },
  };

  it("says nothing of a failure that a guard recovered from", async () => {
    const { events } = await playTurn({ tools: { get_stock: busy }, replies: [[["get_stock"]]] });
    expect(diagnose([events])).toEqual([[]]);
  });

  it("names the guard that would have helped", async () => {
    const gaveUp = await playTurn({
      tools: { get_stock: busy },
      replies: [[["get_stock"]]],
      guards: NAIVE,
    });
    expect(diagnose([gaveUp.events])).toMatchObject([
      [{ kind: "unrecovered-error", guard: "retry" }],
    ]);
    const replies = [[["get_stock"]], [["get_stock"]]];
    const hurried = await playTurn({ tools: { get_stock: busy }, replies, guards: NAIVE });
    expect(diagnose([hurried.events])).toMatchObject([
      [{ kind: "retry-without-wait", guard: "retry", heuristic: false }],
    ]);
  });

  it("counts the call that the guard refused as part of the loop, once the run has ended", async () => {
    const { events } = await playTurn({
      tools: { get_stock: { execute: () => 3 } },
      replies: Array(3).fill([["get_stock"]]),
    });
    expect(diagnose([events])).toMatchObject([
      [{ kind: "call-loop", step: 3, message: /3 times/ }],
    ]);
    expect(diagnose([events.slice(0, -1)])).toEqual([[]]);
  });
});
