import { describe, expect, it } from "vitest";
import { compile, converse } from "@/test-support/sandbox";

const tools = (handlers, top = "") =>
  `${top}\n${Object.entries(handlers)
    .map(
      ([name, body]) =>
        `const ${name} = tool({ description: "D", execute: async (input, context) => { ${body} } });`,
    )
    .join("\n")}`;
const COUNTER = "let n = 0; const sleep = (ms) => new Promise((done) => setTimeout(done, ms));";
const count = "return ++n";
/** One native call, which never looks at the interrupt. */
const UNINTERRUPTIBLE = "const s = 'a'.repeat(2e7); s.indexOf('a'.repeat(1e7) + 'b')";

describe.concurrent("the guards", () => {
  it("stop an endless loop at load, and name its line", async () => {
    const { problems } = await compile(
      "const a = 1;\nwhile (true) {\n try { for (;;); } catch {} }",
    );
    expect(problems).toMatchObject([
      { message: expect.stringMatching(/endless loop/), place: { line: expect.toBeOneOf([2, 3]) } },
    ]);
  });

  it("stop a top level that waits for ever", async () => {
    expect((await compile("await new Promise(() => {});")).problems[0].message).toMatch(
      /still waiting/,
    );
  });

  it("stop a refinement that runs away", async () => {
    const { check } = await converse(
      "const a = z.object({ s: z.string().refine((s) => /^(a+)+$/.test(s)) });",
    );
    expect((await check("a", { s: `${"a".repeat(60)}!` }))[0].message).toMatch(
      /cannot be checked.*was stopped/,
    );
  });

  it("stop a handler's loop, and let the call beside it finish", async () => {
    const { call } = await converse(
      tools({ spin: "for (;;) await 0", slow: "await sleep(20); return 1" }, COUNTER),
    );
    expect(await Promise.all([call("slow"), call("spin")])).toMatchObject([
      { value: 1 },
      { error: { code: "SANDBOX_BUSY" } },
    ]);
  });

  it.each([
    [
      "const all = []; for (;;) try { all.push(new Uint8Array(2 ** 24)) } catch {}",
      "SANDBOX_MEMORY",
    ],
    [UNINTERRUPTIBLE, "SANDBOX_BUSY"],
  ])("end the conversation that runs %s, and no other", async (body, code) => {
    const text = tools({ count, hog: body, wait: "await new Promise(() => {})" }, COUNTER);
    const [guilty, other] = await Promise.all([converse(text), converse(text)]);
    await Promise.all([guilty.call("count"), other.call("count")]);
    const stopped = Promise.all([guilty.call("wait"), guilty.call("hog")]);
    expect(await other.call("count")).toMatchObject({ value: 2 });
    expect(await stopped).toMatchObject([{ error: { code } }, { error: { code } }]);
    expect(await other.call("count")).toMatchObject({ value: 3 });
    expect(await guilty.call("count")).toMatchObject({ value: 1 });
    expect(guilty.notices).toEqual(["state-lost"]);
  });
});

describe("conversations", () => {
  it("each keep their own state, 200 at once", async () => {
    const text = tools({ add: "await sleep(1); return n += input.by" }, COUNTER);
    const all = await Promise.all(Array.from({ length: 200 }, () => converse(text)));
    await Promise.all(all.map(({ call }, by) => call("add", { by })));
    const replies = await Promise.all(all.map(({ call }) => call("add", { by: 1 })));
    expect(replies.map(({ value }) => value)).toEqual(all.map((_, index) => index + 1));
    for (const { toolbox } of all) toolbox.close();
  });

  it("keep a large heap while another takes the thread", async () => {
    const text = tools(
      { grow: "kept.push(new Uint8Array(4e7).fill(7)); return kept.map((a) => a.at(-1))", count },
      `${COUNTER} const kept = [];`,
    );
    const [large, small] = [await converse(text), await converse(text)];
    await large.call("grow");
    await small.call("count");
    expect(await large.call("grow")).toEqual({ ok: true, value: [7, 7] });
  });

  it("overlap their calls", async () => {
    const { call } = await converse(
      tools(
        { first: "return new Promise((done) => { open = done })", second: "open(7)" },
        "let open;",
      ),
    );
    expect(await Promise.all([call("first"), call("second")])).toMatchObject([
      { value: 7 },
      { ok: true },
    ]);
  });

  it("give each call its own log", async () => {
    const { call, logs } = await converse(
      tools({ a: "await sleep(1); console.warn('%s!', 'got', input)" }, COUNTER),
    );
    await Promise.all([call("a", { n: 1 }), call("a", { n: 2 }, { onLog() {} })]);
    expect(logs).toEqual(['warn: got! {"n":1}']);
  });

  it("end an aborted call at once, and tell its handler", async () => {
    const hang =
      "context.abortSignal.addEventListener('abort', () => n = 10); console.log(); await new Promise(() => {})";
    const { call } = await converse(tools({ hang, count }, COUNTER));
    const controller = new AbortController();
    expect(
      await call("hang", {}, { signal: controller.signal, onLog: () => controller.abort() }),
    ).toMatchObject({ ok: false });
    expect(await call("count")).toMatchObject({ value: 11 });
  });

  it.each(["", "const early = Math.random();"])(
    "draw random numbers by their seed %s",
    async (top) => {
      const text = tools(
        { draw: `return [Math.random(), crypto.randomUUID(), ${top && "early"}]` },
        top,
      );
      const draw = async (seed) => (await (await converse(text, { seed })).call("draw")).value;
      const [one, two, again] = [await draw(1), await draw(2), await draw(1)];
      expect(again).toEqual(one);
      expect(one.filter((value, index) => value === two[index])).toEqual([]);
    },
  );
});

it("offers the globals that ordinary handlers use, and nothing of the host", async () => {
  const body = `const url = new URL("/a?x=1", "https://example.com"); url.searchParams.set("q", "é &");
    return [url, btoa(atob("aGk=")), new TextDecoder().decode(new TextEncoder().encode("é")),
      structuredClone({ at: new Date(0) }), (1234.5).toLocaleString(),
      new Intl.NumberFormat("de", { style: "currency", currency: "EUR" }).format(2),
      new Date(0).toLocaleDateString("en-GB", { timeZone: "UTC" }), typeof hostCompile]`;
  const { call } = await converse(tools({ a: body }));
  expect((await call("a")).value).toEqual([
    "https://example.com/a?x=1&q=%C3%A9+%26",
    "aGk=",
    "é",
    { at: "1970-01-01T00:00:00.000Z" },
    "1,234.5",
    "2,00\u00a0€",
    "01/01/1970",
    "undefined",
  ]);
});
