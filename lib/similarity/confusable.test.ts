import { expect, test } from "vitest";
import { specOf } from "@/test-support/ask-matcher";
import { noDatasets } from "@/test-support/datasets";
import { auc, scoredConfusions } from "@/test-support/tool-choice";
import { confusablePairs, createComparer, scoreEveryPair } from "./confusable";

const tools = [
  specOf("send_email_notification", "Sends an email"),
  specOf("get_weather", "The forecast for a city"),
  specOf("sendNotificationEmail", "Send a notification"),
  specOf("_"),
];

test("finds look-alikes, with the words that they share", () => {
  const pairs = confusablePairs(tools);
  expect(pairs).toMatchObject([{ a: "send_email_notification", b: "sendNotificationEmail" }]);
  expect(pairs[0]?.sharedWords.toSorted()).toEqual(["email", "notification", "send"]);
});

test("scores every pair on request, the same either way round", () => {
  const pairs = scoreEveryPair(tools);
  expect(pairs.map(({ score }) => Math.round(score))).toEqual([1, 0, 0, 0, 0, 0]);
  const compare = createComparer(tools);
  for (const { a, b, score } of pairs) expect(compare(b, a).score).toBeCloseTo(score);
});

test("a pair scores lower once each of its tools has a nearer neighbour", () => {
  const pair = [
    specOf("get_order", "An order of the shop"),
    specOf("get_invoice", "An invoice of the shop"),
  ];
  const nearer = [
    specOf("get_orders", "Orders of the shop"),
    specOf("get_invoices", "Invoices of the shop"),
  ];
  const scoreAmong = (some) => createComparer(some)("get_order", "get_invoice").score;
  expect(scoreAmong([...pair, ...nearer])).toBeLessThan(scoreAmong(pair) / 2);
});

test("pairs grow in step with the number of copies of one tool", () => {
  const copies = Array.from({ length: 300 }, (_, at) => specOf(`get_user_${at}`, "Gets a user"));
  const pairs = confusablePairs(copies);
  expect(pairs.length).toBeLessThanOrEqual(3000);
  expect(new Set(pairs.flatMap(({ a, b }) => [a, b])).size).toBe(300);
});

test.skipIf(noDatasets)("pairs that real models confused score higher", async () => {
  expect(auc(await scoredConfusions())).toBeGreaterThanOrEqual(0.797);
});
