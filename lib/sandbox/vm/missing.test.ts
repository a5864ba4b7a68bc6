import { expect, test } from "vitest";
import { converse } from "@/test-support/sandbox";

const IMPORTS = `import { readFileSync } from "node:fs"; import { connect } from "a-database";`;
const toolOf = (execute, define = "tool", name = "probe") =>
  `export const ${name} = ${define}({ id: "${name}", description: "P", inputSchema: z.object({}), execute: ${execute} });`;

/** The reply, and what the timeline says about it. */
async function probe(files) {
  const { call } = await converse(files);
  const given = [];
  const reply = await call("probe", {}, { onNotice: ({ message }) => given.push(message) });
  return { ...reply, given: given.join(" ") };
}
const mockedFor = (need) => ({
  value: { mock: true },
  given: expect.stringMatching(new RegExp(`^A mock answered.*${need}`)),
});

test.each([
  `function fill() { rows.push(...JSON.parse(readFileSync("r"))) } fill();`,
  `async function main() { rows = await connect() } main().catch(console.error);`,
  `const add = (row) => rows.push(row); connect().then((all) => all.forEach(add));`,
  `try { rows = JSON.parse(readFileSync("r")) } catch { rows = [] }`,
  `(async () => { await new Promise((go) => setTimeout(go, 5)); ({ rows } = await connect()) })();`,
  `function fill(into, file) { into.push(readFileSync(file)) } fill(rows, "r");`,
  `class Rows { add(row) { this.last = row } load(all) { this.add(all) } } rows = new Rows(); rows.load(connect());`,
  `fetch("https://a.example").then((reply) => { rows = reply }, () => {});`,
])("a mock answers for data that start-up would have filled: %s", async (start) => {
  const reply = await probe(
    `${IMPORTS} let rows = [];\n${toolOf("async () => ({ rows })")}\n${start}`,
  );
  expect(reply).toMatchObject(mockedFor("(readFileSync|connect|fetch)"));
});

test("start-up is followed through files and renamed imports", async () => {
  const reply = await probe({
    "tools.ts": `import setUp, { rows } from "./store"; setUp();\n${toolOf("async () => rows.size")}`,
    "store.ts": `${IMPORTS} export const rows = new Map(); export default function () { rows.set(1, connect()) }`,
  });
  expect(reply).toMatchObject(mockedFor("`rows`, which is set by start-up code"));
});

test("a variable that only the application assigns is missing, and one that a handler assigns is not", async () => {
  const source = `let db; export function init(given) { db = given }`;
  expect(await probe(source + toolOf("async () => db.all()"))).toMatchObject(mockedFor("`db`"));
  const lazy = toolOf("async () => { if (!db) init([1]); return db }");
  expect(await probe(source + lazy)).toEqual({ ok: true, value: [1], given: "" });
});

test("a handler runs on its own state beside an application that cannot start", async () => {
  const reply = await probe(`import { generateText } from "ai";
    class Notes { all = []; add(note) { return this.all.push(note) } list() { return this.all } }
    const notes = new Notes(); function seed() { notes.add("first") } seed();
    ${toolOf(`async () => notes.add("second")`)}
    async function main() { await generateText({ tools: { probe } }); console.log(notes.list()) }
    main();`);
  expect(reply).toEqual({ ok: true, value: 2, given: "" });
});

test.each([
  [`async (_, context) => context?.mastra?.getAgent("a") ?? "none"`, "`mastra`"],
  [`async ({ mastra }) => mastra ?? "none"`, "`mastra`"],
  [`async (_, { requestContext }) => requestContext.get("user") ?? "guest"`, "`user`"],
  [`async (_, run) => run.context.user.id`, "`context.user`"],
  [`async (_, { messages }) => messages.length`, "`messages`"],
  [
    `async () => { try { return crypto.subtle.digest() } catch { return "none" } }`,
    "crypto.subtle",
  ],
  [`async () => { try { new Intl.Segmenter() } catch { throw Error("Mine") } }`, "Intl.Segmenter"],
  [`async () => performance.now()`, "`performance`"],
  [`async () => setTimeout(() => {}).refresh()`, "Timeout.refresh"],
  [`async () => nodeCrypto.createHash("md5")`, "createHash"],
  [`async () => structuredClone(new ArrayBuffer(1))`, "structuredClone"],
])(
  "a missing dependency is neither the tool's success nor its error: %s",
  async (execute, need) => {
    const source = `import nodeCrypto from "node:crypto"; ${toolOf(execute, "createTool")}`;
    expect(await probe(source)).toMatchObject(mockedFor(need));
  },
);

test("a missing dependency in one call does not affect a call that runs beside it", async () => {
  const pause = (ms) => `await new Promise((go) => setTimeout(go, ${ms}));`;
  const { call } = await converse(
    toolOf(`async () => { ${pause(5)} try { crypto.subtle } catch {} ${pause(60)} }`) +
      toolOf(`async () => { ${pause(30)} return "real" }`, "tool", "other"),
  );
  const replies = await Promise.all([call("probe"), call("other")]);
  expect(replies).toMatchObject([{ value: { mock: true } }, { value: "real" }]);
});

test.each([
  () => ["Yan", "abe", "Östen", "cy"].sort((a, b) => a.localeCompare(b, "en")),
  () => ["Yan", "Östen", "a10", "a9"].sort(new Intl.Collator("sv", { numeric: true }).compare),
  () => ["I".toLocaleLowerCase("tr"), (10n ** 20n + 1n).toLocaleString("de")],
  () => new Intl.NumberFormat("en", { style: "currency", currency: "EUR" }).formatToParts(-1e4),
  () => [new Intl.ListFormat("en").format(["a", "b", "c"]), new Intl.PluralRules("pl").select(5)],
  () => new Intl.RelativeTimeFormat("en", { numeric: "auto" }).format(-1, "day"),
  () => new Intl.DateTimeFormat("en", { timeZone: "UTC" }).formatRange(new Date(0), 1e9),
  () => [...new Headers({ b: "1", a: "2" }), new URLSearchParams("a=1").has("a", "2")],
  () => {
    const url = new URL("https://a.example/?b=2&a=%20&b=1&c");
    const query = url.searchParams;
    query.set("b", "é &");
    query.append("a", "3");
    query.delete("c");
    query.sort();
    return [url.href, query.size, query.get("c"), query.getAll("a"), [...query.keys()], [...query]];
  },
  () =>
    [
      new URLSearchParams({ a: "1 2" }),
      new URLSearchParams([["?a", ""]]),
      new URLSearchParams("?a"),
    ].map(String),
  () => [{}].map((error) => Error.captureStackTrace(error) ?? typeof error.stack),
  () =>
    Promise.all(
      [
        () => new Intl.DateTimeFormat("en", { timeZone: "Mars/Olympus" }),
        () => new Headers({ "a b": "c" }),
        () => new TextDecoder("none"),
      ].map((make) =>
        Promise.resolve()
          .then(make)
          .then(String, ({ name }) => name),
      ),
    ),
  () => [new Headers({ A: " b " }).get("a"), { ...new Headers({ a: "b" }) }],
  () => new TextDecoder().decode(new Uint16Array([0x6968])),
  () => {
    const url = new URL("https://a.example/?a=1");
    const query = url.searchParams;
    url.search = "b=2 3";
    query.set("c", "3");
    return [url.href, query.get("a"), String(query)];
  },
  () =>
    Promise.resolve("no address")
      .then((text) => new URL(text))
      .catch((error) => error instanceof TypeError),
  () => new TextDecoder("latin1").decode(new Uint8Array([0xe9])),
])("the sandbox gives what Node gives: %s", async (run) => {
  expect(await probe(toolOf(String(run)))).toEqual({ ok: true, value: await run(), given: "" });
});

test("the timeline says when toModelOutput was not applied", async () => {
  const rest = `toModelOutput: () => ({ type: "text", value: "Short" }),
    whetstone: { handler: { kind: "mock", result: "Long" } }`;
  expect(await probe(toolOf(`async () => 1, ${rest}`))).toMatchObject({
    value: "Long",
    given: expect.stringContaining("`toModelOutput` was not applied"),
  });
});

test("the timeline shows a request that was not allowed, even if the handler hides it", async () => {
  const source = toolOf(`() => fetch("https://b.example/").catch(() => "none")`);
  const { call, notices } = await converse(source, { hosts: ["https://a.example"] });
  expect([(await call("probe")).value, notices]).toEqual(["none", ["fetch-refused"]]);
});
