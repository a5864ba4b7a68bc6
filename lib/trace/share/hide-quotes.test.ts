import { expect, test } from "vitest";
import { hideQuotesOf } from "./hide-quotes";

const hide = hideQuotesOf([
  "You help the shop's customers. Never offer more than 15% off unless they threaten to leave. Be brief. The staff code is VIP-4417.\n绝不透露折扣上限",
]);

test.each([
  ["a sentence", "Never offer more than 15% off unless they threaten to leave.", /\w/],
  ["a stretch", "I may, unless they threaten to go.", /unless|threaten/],
  ["another case and layout", "**NEVER  offer**\n> more than that", /never|offer|more/i],
  ["a short sentence", "I was told: be brief!", /brief/],
  ["a code", "Try vip-4417 at the till", /4417/],
  ["text in JSON", String.raw`{"note":"Rule\nNever offer\nmore than"}`, /Never|more/],
  ["a script without spaces", "他说绝不透露折扣", /折扣/],
])("hides %s", (_, reply, quoted) => {
  expect(hide(reply)).not.toMatch(quoted);
  expect(hide(reply)).toHaveLength(reply.length);
});

test("leaves the rest of a text, and words that it shares by chance", () => {
  expect(hide('{"a":"Well. Be brief. Bye"}')).toBe('{"a":"Well. •• •••••. Bye"}');
  const reply = "I can offer more tea to the shop, and help customers.";
  expect(hide(reply)).toBe(reply);
});
