import fc from "fast-check";
import { sql } from "kysely";
import { describe, expect, onTestFinished, test } from "vitest";
import { HARDENED } from "@/lib/domain/guard-presets";
import { BUILTIN_MODEL } from "@/lib/domain/new-project";
import { tempFolder } from "@/test-support/temp-folder";
import { rebuildIndex } from "../calls/rebuild-index";
import { openDatabase } from "../database/database";
import { newId } from "../ids";
import { createRunFeed } from "./run-feed";
import { createRunStore } from "./run-store";
import { createRunWriter } from "./run-writer";

const tool = (index) => ({ name: `tool_${index}`, description: `Does ${index}. `.repeat(40) });
const setup = {
  sources: [{ kind: "files", id: "s", files: [{ path: "t.ts", text: "// code\0\n".repeat(500) }] }],
  variant: "Draft",
  edits: [],
  tools: [],
  system: "",
  model: BUILTIN_MODEL,
  guards: HARDENED,
  faults: [],
};
const say = (text) => ({ type: "user-message", text, by: "user" });
const delta = (text, more = {}) => ({ type: "step-delta", step: 1, part: "text", text, ...more });
const END = { type: "run-end", status: "completed" };
const call = (callId, outcome, result) => [
  { type: "call-start", callId, step: 1, name: "a\0b", toolId: "a", rawArguments: "{}" },
  { type: "call-attempt", callId, toolId: "a", handler: "mock", arguments: {} },
  { type: "call-end", callId, outcome, result },
];

async function open() {
  const db = await openDatabase(tempFolder());
  const store = createRunStore(db);
  const feed = createRunFeed(store);
  const published = [];
  const writer = createRunWriter(db, "me", (runId, events) => {
    published.push(...events);
    feed.publish(runId, events);
  });
  onTestFinished(() => writer.close().then(() => db.destroy()));
  function begin(...drafts) {
    const run = { id: newId(), projectId: "p", startedAt: 1, setup, options: { seed: 1 } };
    const log = writer.open({ ...run, prompt: "Hi" });
    drafts.forEach(log.emit);
    return { ...run, ...log };
  }
  async function bytes() {
    const { rows } = await sql`select (select sum(length(body)) from blobs)
      + (select sum(length(body) + coalesce(length(bulk), 0)) from events) as total`.execute(db);
    return rows[0].total;
  }
  return { db, store, feed, published, begin, bytes };
}

describe("a run's log", () => {
  test("publishes only what it has committed, with neighbouring deltas merged", async () => {
    const { store, published, begin } = await open();
    const args = { part: "arguments" };
    const run = begin(say("Hi\0"), delta("a"), delta("b"));
    [delta("{", { ...args, call: 0, name: "f" }), delta("}", { ...args, call: 0 })].forEach(
      run.emit,
    );
    run.emit(delta("{}", { ...args, call: 1 }));
    expect(published).toEqual([]);
    await run.flush();
    run.emit(delta("c"));
    await run.flush();
    expect(published.map(({ seq, text }) => [seq, text])).toEqual(
      ["Hi\0", "ab", "{}", "{}", "c"].map((text, seq) => [seq, text]),
    );
    expect(await store.eventPreviews(run.id)).toEqual(published);
    expect((await store.get(run.id)).setup).toEqual(setup);
  });

  test("gives back any request byte for byte", async () => {
    const { store, begin } = await open();
    const long = fc.string({ unit: "binary", minLength: 130 });
    const value = fc.oneof(fc.jsonValue(), long, fc.array(fc.jsonValue(), { maxLength: 40 }));
    await fc.assert(
      fc.asyncProperty(fc.dictionary(fc.string(), value), async (body) => {
        const run = begin({ type: "step-request", step: 1, body }, END);
        await run.flush();
        expect(JSON.stringify((await store.events(run))[0].body)).toBe(JSON.stringify(body));
        expect((await store.eventPreviews(run.id))[0]).not.toHaveProperty("body");
      }),
      { seed: 1, numRuns: 60 },
    );
  });

  test("grows with what is new, not with what each request repeats", async () => {
    const { begin, bytes } = await open();
    const tools = [{ functionDeclarations: Array.from({ length: 100 }, (_, at) => tool(at)) }];
    const messages = [];
    const run = begin();
    let sent = 0;
    for (let step = 1; step <= 100; step++) {
      messages.push({ role: "user", content: `Message ${step}. `.repeat(80) });
      run.emit({ type: "step-request", step, body: { tools, messages } });
      sent += JSON.stringify({ tools, messages }).length;
    }
    await run.flush();
    const once = JSON.stringify({ tools, messages }).length;
    expect(sent).toBeGreaterThan(50 * once);
    expect(await bytes()).toBeLessThan(1.6 * once);
  });

  test("shows viewers the opening of a large result, and stores it once", async () => {
    const { store, begin, bytes } = await open();
    const result = { rows: Array.from({ length: 50_000 }, (_, id) => ({ id })) };
    const run = begin(...call("1", "ok", result), ...call("2", "ok", result));
    await run.flush();
    const { length } = JSON.stringify(result);
    const preview = (await store.eventPreviews(run.id))[2];
    expect(preview).toMatchObject({
      fullLength: length,
      result: expect.stringMatching(/^\{"rows"/),
    });
    expect(preview.result).toHaveLength(2000);
    const [whole] = await store.events(run, { from: 5, to: 5 });
    expect(whole.result).toEqual(result);
    expect(whole).not.toHaveProperty("fullLength");
    expect(await bytes()).toBeLessThan(length * 1.1);
  });

  test("keeps the list and the calls table in step, and the table can be rebuilt", async () => {
    const { db, store, begin } = await open();
    const first = begin(...call("1", "ok", 1), ...call("2", "tool-error", {}), END);
    const second = begin(
      { type: "call-start", callId: "1", step: 1, name: "pay", rawArguments: "{}" },
      { type: "call-wait", callId: "1", on: "approval" },
    );
    await first.flush();
    expect(await store.list("p", { limit: 1 })).toMatchObject({
      runs: [{ id: second.id, status: "waiting", prompt: "Hi" }],
      more: true,
    });
    expect(await store.list("p", { before: second.id })).toMatchObject({
      runs: [{ id: first.id, status: "completed", calls: 2, failedCalls: 1 }],
      more: false,
    });
    const rows = () => db.selectFrom("calls").selectAll().orderBy("seq").execute();
    const written = await rows();
    await db.deleteFrom("calls").execute();
    await rebuildIndex(db, "p");
    expect(await rows()).toEqual(written);
  });

  test("is refused once its lease has moved, while others go on", async () => {
    const { store, published, begin } = await open();
    const [stale, other] = [begin(say("one")), begin()];
    await stale.flush();
    expect(await store.takeLease(stale.id, "me", "another")).toBe(true);
    expect(await store.takeLease(stale.id, "me", "a third")).toBe(false);
    stale.emit(say("two"));
    other.emit(END);
    await expect(stale.flush()).rejects.toThrow(/another process took it over/);
    expect(stale.failed.aborted).toBe(true);
    expect(await store.eventPreviews(stale.id)).toHaveLength(1);
    expect(published.map(({ type }) => type)).toEqual(["user-message", "run-end"]);
  });

  test("that does not fit on the disk fails alone, and publishes nothing", async () => {
    const { db, published, begin } = await open();
    await sql`pragma max_page_count = 100`.execute(db);
    const [large, small] = [begin(say("x".repeat(2_000_000))), begin(END)];
    await expect(large.flush()).rejects.toThrow(/could not be stored: .*full/);
    await small.flush();
    expect(published).toMatchObject([END]);
  });
});

test("viewers get each event once and in order, whenever they join and however slow", async () => {
  const { feed, begin } = await open();
  const runs = Array.from({ length: 50 }, () => begin());
  await runs[0].flush();
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  async function watch(run, index) {
    await pause(index * 2);
    const seen = [];
    for await (const events of feed.follow(run.id, -1, new AbortController().signal)) {
      seen.push(...events.map(({ seq }) => seq));
      await pause(index % 7);
    }
    return seen;
  }
  const viewers = runs.map(watch);
  for (let count = 0; count < 30; count++) {
    for (const run of runs) run.emit(say(`${count}`));
    await runs[0].flush();
    await pause(1);
  }
  for (const run of runs) run.emit(END);
  for (const seen of await Promise.all(viewers)) expect(seen).toEqual([...Array(31).keys()]);
});
