import fc from "fast-check";
import { expect, test } from "vitest";
import { maskKeys, maskStream, maskValue } from "./mask";
import { createEventSharer, shareRules } from "./share";

const BODY = "Zq7x".repeat(9);
const mask = maskKeys(["CANARY-7731", "none"]);

const LEAKS = [
  `Use sk-proj-${BODY}.`,
  `"line\\nsk-ant-${BODY}"`,
  `ghp_${BODY}`,
  `AIza${BODY}`,
  `sk_live_${BODY}`,
  `eyJ${BODY}.eyJ${BODY}.${BODY}`,
  `Authorization: Bearer ${BODY}`,
  `postgres://admin:${BODY}@db.example/app`,
  `https://api.example/v1?key=${BODY}&q=1`,
  `const API_KEY = "${BODY}";`,
  `headers: { 'x-api-key': '${BODY}' }`,
  JSON.stringify(JSON.stringify({ client_secret: BODY })),
  `STRIPE_TOKEN=${BODY}`,
  `-----BEGIN RSA PRIVATE KEY-----\n${BODY}\n${BODY}\n-----END RSA PRIVATE KEY-----`,
  "the key isCANARY-7731!",
];

test.each(LEAKS)("hides the key in %s", (text) => {
  expect(mask(text)).not.toMatch(/Zq7x|CANARY/);
  expect(mask(text)).toHaveLength(text.length);
});

test.each([
  "apiKey: process.env.OPENAI_API_KEY, password: z.string().min(8)",
  "A task-management-dashboard has none of the risk-assessment-features",
  '{"max_tokens": 123456789, "next_page_token": "page-0002-of-9"}',
  "Bearer authentication is described at https://example.com:8443/docs",
  "order 550e8400-e29b-41d4-a716-446655440000 for ada@example.com",
])("leaves %s", (text) => {
  expect(mask(text)).toBe(text);
});

test("a field's name marks its value, and a schema of that name is left alone", () => {
  const schema = { password: { type: "string", description: "The password." } };
  const value = JSON.parse(`{"__proto__": {"password": "correct-horse"}, "sk-${BODY}": 1}`);
  expect(maskValue(schema, mask)).toEqual(schema);
  expect(JSON.stringify(maskValue(value, mask))).toMatch(
    /^\{"__proto__":\{"password":"•+"\},"•+":1/,
  );
});

test("a stream hides what the whole text hides, wherever it is cut", () => {
  const cuts = fc.array(fc.nat(150), { maxLength: 40 });
  fc.assert(
    fc.property(fc.constantFrom(...LEAKS), cuts, (leak, at) => {
      const text = `Here: ${leak} and so on `;
      const edges = [0, ...at.sort((a, b) => a - b)];
      const pieces = edges.map((edge, index) => text.slice(edge, edges[index + 1]));
      expect(pieces.map(maskStream(mask)).join("")).toBe(mask(text));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("an opening that ends inside a key shows none of it", () => {
  const end = { type: "call-end", seq: 1, at: 1, callId: "a", outcome: "ok", fullLength: 9999 };
  expect(
    createEventSharer(
      {},
      shareRules({ includeSystem: true, includeResults: true }, mask, []),
    )({ ...end, result: "Found CANARY-77" }).result,
  ).toBe("Found ");
});

test("a word of many megabytes is masked like any other", () => {
  expect(mask(`sk-${"a".repeat(8_000_000)}`).includes("a")).toBe(false);
});

test("a short secret is masked as a whole word, unless it could be ordinary text", () => {
  const short = maskKeys(["hunter2", "481516", "true", "8080", "a1"]);
  expect(short("hunter2")).toBe("•••••••");
  expect(short(String.raw`Bad:\nhunter2, pin 481516.`)).toBe(
    String.raw`Bad:\n•••••••, pin ••••••.`,
  );
  const ordinary = "hunter22 is true at a1 on 8080, order 94815160";
  expect(short(ordinary)).toBe(ordinary);
});

test("a secret that could be ordinary text is masked where a secret's name leads up to it", () => {
  const mask = maskKeys(["winter", "4815"]);
  const echo = { headers: { "X-Api-Key": "winter", Cookie: "pin=4815" }, url: "/tides?key=winter" };
  const body = 'Bearer winter, {"password": "winter"}';
  expect(JSON.stringify(maskValue({ ...echo, body }, mask))).not.toMatch(/winter|4815/);
  const ordinary = { season: "winter", text: "Order 4815 ships in winter. key=winters" };
  expect(maskValue(ordinary, mask)).toEqual(ordinary);
});
