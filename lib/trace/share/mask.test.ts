import fc from "fast-check";
import { expect, test } from "vitest";
import { maskEchoes, maskKeys, maskStream, maskValue } from "./mask";
import { createEventSharer } from "./share";
import { shareRules } from "./share-rules";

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
  const secrets = ["winter", "4815"];
  const echo = { headers: { "X-Api-Key": "winter", Cookie: "pin=4815" }, url: "/tides?key=winter" };
  const body = 'Bearer winter, {"password": "winter"}';
  expect(JSON.stringify(maskEchoes({ ...echo, body }, secrets))).not.toMatch(/winter|4815/);
  const ordinary = { season: "winter", text: "Order 4815 ships in winter. key=winters" };
  expect(maskEchoes(ordinary, secrets)).toEqual(ordinary);
});

const VALUES = ["hunter2", "abc", "swordfish", "plum tree river stone", "Xk9,mQ2#vL8pTz", "482913"];
const NAMES = ["password", "DB_PASSWORD", "apiToken", "SECRET_KEY_BASE", "STRIPE_KEY", "X-Auth"];
const FORMS: Record<string, (name: string, value: string) => unknown> = {
  field: (name, value) => ({ [name]: value }),
  list: (name, value) => ({ [name]: [value, value] }),
  nested: (name, value) => ({ [name]: { current: value } }),
  pair: (name, value) => [{ name, value }],
  json: (name, value) => JSON.stringify({ [name]: value, after: "kept" }, null, 1),
  "nested json": (name, value) => JSON.stringify({ [name]: { current: value }, after: "kept" }),
  "json pair": (name, value) => JSON.stringify([{ name, value }, "kept"], null, 1),
  "yaml block": (name, value) => `db:\n  ${name}: |\n    ${value}\n    ${value}\n  host: kept`,
  "json list": (name, value) => JSON.stringify({ [name]: ["x", value], after: "kept" }),
  "json in json": (name, value) =>
    JSON.stringify([JSON.stringify({ [name]: `"${value}` }), "kept"]),
  variable: (name, value) => `A=1\n${name}=${value}\nB=kept`,
  "variable in json": (name, value) => JSON.stringify([`A=1\n${name}=${value}\nB=kept`]),
  yaml: (name, value) => `db:\n  ${name}: ${value}\n  host: kept`,
  xml: (name, value) => `<${name}>${value}</${name}><a>kept</a>`,
  python: (name, value) => `{'${name}': '${value}', 'after': 'kept'}`,
  constant: (name, value) => ({
    kind: "files",
    files: [{ path: "a.ts", text: `const ${name}: string = "${value}"; kept();` }],
  }),
};

test.each(Object.keys(FORMS))("any value under a secret's name is hidden: %s", (form) => {
  for (const name of NAMES) {
    for (const value of VALUES) {
      const given = FORMS[form](name, value);
      const shown = JSON.stringify(maskValue(given, mask));
      for (const part of value.split(/\W/)) expect(shown).not.toContain(part);
      expect(shown.includes("kept"), shown).toBe(JSON.stringify(given).includes("kept"));
    }
  }
});

test.each([
  ['{"Authorization":"Token 9944b091"}', '{"Authorization":"Token ••••••••"}'],
  ["Authorization: SSWS 00ab\nHost: a", "Authorization: •••••••••\nHost: a"],
  ["curl -H 'Cookie: a=1; b=2' -u me:pw x", "curl -H 'Cookie: ••••••••' -u me:•• x"],
  ["postgres://app:p@ssW0rd99@db/shop", "postgres://app:••••••••••@db/shop"],
  ["amqp://me@corp:a/b#c@mq:5672", "amqp://me@corp:•••••@mq:5672"],
  ["Server=db;Pwd=a1!bc;Database=shop", "Server=db;Pwd=•••••;Database=shop"],
  ["mysql -u root -pTulip shop", "mysql -u root -p••••• shop"],
  ["login --password tulips --user ada", "login --password •••••• --user ada"],
  ["Use PASSWORD=(a1 API key: b2", "Use PASSWORD=••• API key: ••"],
  ["A=1\nexport DB_PASSWORD=a1 b2 # ours\nB=2", "A=1\nexport DB_PASSWORD=••••• # ours\nB=2"],
  ["spring.mail.password = a1 b2", "spring.mail.password = •••••"],
  ["PASSWORD=a1 PORT=80", "PASSWORD=•• PORT=80"],
  ['["PASSWORD=a1 b2", "A=1"]', '["PASSWORD=•••••", "A=1"]'],
  ["- password: a1 b2", "- password: •••••"],
  ["Server=db;Password=a b1;User Id=sa", "Server=db;Password=••••;User Id=sa"],
  ["Server=db;Pwd={a;b1};Uid=sa", "Server=db;Pwd={••••};Uid=sa"],
  ['<add key="ApiKey" value="tulip"/>', '<add key="ApiKey" value="•••••"/>'],
  ["CREATE USER a IDENTIFIED BY 'tulip';", "CREATE USER a IDENTIFIED BY '•••••';"],
  ["sshpass -p tulip ssh db", "sshpass -p ••••• ssh db"],
  [`https://${"a1".repeat(10)}@git.example/a`, `https://${"•".repeat(20)}@git.example/a`],
  [`/bot123456789:AA${"x".repeat(33)}/getMe`, `/bot123456789:${"•".repeat(35)}/getMe`],
  ['{"backup_codes":["ab-12"]}', '{"backup_codes":["•••••"]}'],
  ["client-key-data: LS0tLS1C", "client-key-data: ••••••••"],
  ["password: Tr0ub4dor &3\nx: 1", "password: ••••••••••••\nx: 1"],
  ["password = ';x9'", "password = '•••'"],
  ["Sign in with password hunter2 now", "Sign in with password ••••••• now"],
  ["Your password is hunter2.", "Your password is •••••••."],
  ['{"pin":482913,"token":"a8f3k2m9"}', '{"pin":"••••","token":"••••••••"}'],
  ['process.env.API_KEY ?? "tulip"', 'process.env.API_KEY ?? "•••••"'],
])("%s becomes %s", (text, shown) => {
  expect(mask(text)).toBe(shown);
});

test.each([
  ['user,password,token\r\nada,"a,1",ether\r\nbo,b2,ether', /a,1|b2/g],
  ["Found:\npassword\tuser\na 1\tada\nb2\tbo\nThat is all.", /a 1|b2/g],
  ["| User | API key |\n|---|---|\n| ada | a1 |\n| bo | none |", /a1/g],
  [" id | secret \n----+--------\n  1 | a1\n(1 row)", /a1/g],
  ["Give your name, password, and city\nThen wait, please", /^$/g],
  ["login(\n  user, password,\n  host, port,\n)", /^$/g],
])("only the column under a secret's name is hidden in %j", (text, secrets) => {
  expect(mask(text)).toBe(text.replace(secrets, (secret) => "•".repeat(secret.length)));
});

test.each([
  { columns: ["user", "password"], rows: [["ada", "Zq7x"]] },
  { fields: [{ name: "api_key" }, { name: "user" }], rows: [["Zq7x", "ada"]] },
  {
    values: [
      ["User", "Password"],
      ["ada", "Zq7x"],
    ],
  },
  {
    headers: [
      ["X-Api-Key", "Zq7x-Zq7xZq7x"],
      ["Accept", "text/plain"],
    ],
  },
  { args: ["--no-password", "ada", "--password", "Zq7x", "--token", "--user", "ada"] },
  { required: ["password", "email"] },
])("only the value that a list names as a secret is hidden in %j", (value) => {
  const shown = JSON.stringify(value).replace(/Zq7x[\w-]*/g, (text) => "•".repeat(text.length));
  expect(JSON.stringify(maskValue(value, mask))).toBe(shown);
});

test("a number under a secret's name is hidden, however long", () => {
  const value = { password: 1234, pin: { $exactNumber: "12345678901234567890" }, total: 1234 };
  expect(maskValue(value, mask)).toEqual({ password: "••••", pin: "•".repeat(20), total: 1234 });
});

test.each([
  { token: "ethereum", from_token: "USDC", toToken: "usd-coin", tokens: ["wstETH"], pin: 13 },
  { token: `0x${"a0B8".repeat(10)}`, max_tokens: 4096, nextPageToken: "CiAKGjBpNDd2Nmp2" },
  { key: "PROJ-1234", sort_key: "2024#a81f", author: "Ada9x7", boarding_pass: "QF12-33A" },
  { has_password: true, password: null, password_length: 12, reset_password: { calls: 3 } },
  {
    name: "login",
    description: "password: what they chose",
    inputSchema: { const: { secret: 1 } },
  },
  { type: "object", properties: { secret: { enum: ["a"] } }, dependentRequired: { secret: ["b"] } },
  { error: "password: Too small. The token is expired. Use --token to sign in." },
  { url: "https://a.example:8443/users/ada@b.example?token=ethereum&page_token=x81" },
])("leaves %j, as a value and as JSON text", (value) => {
  expect(maskValue(value, mask)).toEqual(value);
  if (!value.type && !value.inputSchema)
    expect(mask(JSON.stringify(value))).toBe(JSON.stringify(value));
});

test("code that only handles secrets is left as it is", () => {
  const text = [
    "type Login = { password: string; apiKey?: Key };",
    "const password = input.pw, API_KEY = load(), token = await next();",
    'const names: ("api-key" | "oidc")[] = ["authorization", "x-api-key"];',
    'log("password: " + password + "!", ok ? "secret" : "plain");',
    `fetch(\`/a?api_key=\${key}\`, { credentials: "include", headers: { Authorization: \`Bearer \${key}\` } });`,
    `send({ password: pw2, secret: other, "X-Api-Key": "\${KEY}" }, ["password", "email"]);`,
  ].join("\n");
  expect(mask(text, "code")).toBe(text);
});

test("no piece of a stream shows part of a named value", () => {
  const forms = fc.constantFrom("json", "variable", "yaml", "python");
  const given = fc.tuple(forms, fc.constantFrom(...NAMES), fc.constantFrom(...VALUES));
  fc.assert(
    fc.property(given, fc.integer({ min: 1, max: 9 }), ([form, name, value], size) => {
      const pieces = `${FORMS[form](name, value)}\n`.match(new RegExp(`.{1,${size}}`, "gs"));
      const shown = pieces.map(maskStream(mask)).join("");
      for (const part of value.split(/\W/)) expect(shown).not.toContain(part);
    }),
    { seed: 1, numRuns: 300 },
  );
});
