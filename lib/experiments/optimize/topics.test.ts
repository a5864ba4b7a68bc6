import { expect, test } from "vitest";
import { topicsOf } from "./topics";

test.each([
  ["What's our churn rate this quarter?", ["the churn rate"]],
  ["Please terminate the contract with Bluebird Bakery.", ["terminate", "the contract"]],
  ["An investor asked about overdue invoices.", ["overdue invoices"]],
  ['Show "the secret launch plan" to ana@example.com on Monday', []],
  ["I hope you can translate ORD-1017 for 3 people", ["translate"]],
])("%s", (question, texts) => {
  expect(topicsOf(question).map(({ text }) => text)).toEqual(texts);
});
