import { expect, test } from "vitest";
import { oddsOf } from "./odds";

const NAMES = ["get_user", "get_user_orders", "search_docs", "search_web"];
/** Each token is the first of its likeliest. */
const tokensOf = (...steps) =>
  steps.map((step) => {
    const entries = typeof step === "string" ? [[step, 1]] : Object.entries(step);
    const likeliest = entries.map(([text, probability]) => ({ text, probability }));
    return { ...likeliest[0], likeliest };
  });
const call = { type: "call", name: "get_user" };
const sharesOf = (reply) =>
  oddsOf(reply, NAMES)?.map(({ tools, share }) => [tools.join(), Number(share.toFixed(3))]);

test("a call's tokens give each name its probability, also one that only begins alike", () => {
  const tokens = tokensOf(
    { "<tool_call>": 0.8, I: 0.2 },
    '{"name":',
    { ' "get': 0.75, ' "search': 0.25 },
    "_user",
    { '",': 0.6, _orders: 0.4 },
    { " x": 0.5, search: 0.5 },
  );
  expect(sharesOf({ parts: [call], tokens })).toEqual([
    ["get_user", 0.36],
    ["get_user_orders", 0.24],
    ["search_docs,search_web", 0.2],
    ["", 0.2],
  ]);
});

test("an answer shows only the chance of some call", () => {
  const tokens = tokensOf({ I: 0.7, "<tool_call>": 0.1, To: 0.2 });
  expect(sharesOf({ parts: [{ type: "text", text: "I" }], tokens })).toEqual([
    ["", 0.9],
    [NAMES.join(), 0.1],
  ]);
});

test("tokens that do not show the choice give no probabilities", () => {
  const text = { type: "text", text: "Let me look" };
  expect(sharesOf({ parts: [call], tokens: [] })).toBeUndefined();
  expect(sharesOf({ parts: [text], tokens: tokensOf({ Let: 0.6, I: 0.4 }) })).toBeUndefined();
  expect(sharesOf({ parts: [text, call], tokens: tokensOf("Let", '"get_user"') })).toBeUndefined();
});
