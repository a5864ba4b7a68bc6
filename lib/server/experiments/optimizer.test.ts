import { expect, onTestFinished, test, vi } from "vitest";
import { BUILTIN_MODEL, newProject } from "@/lib/domain/new-project";
import { splitCases } from "@/lib/experiments/optimize/split-cases";
import { startMockProvider } from "@/test-support/mock-provider";
import { goodDescription, VAGUE_CASES, VAGUE_TOOLS } from "@/test-support/vague-tools";
import { openWhetstone, shopSources } from "@/test-support/whetstone";

const capable = ({ prompt }) => ({ text: goodDescription(prompt) });

async function open(script?, fields = {}) {
  const provider = await startMockProvider(script ?? []);
  onTestFinished(provider.close);
  const { api, projects, ...rest } = await openWhetstone();
  const project = newProject({
    name: "Vague",
    sources: shopSources(VAGUE_TOOLS),
    cases: VAGUE_CASES,
    ...fields,
  });
  const { id } = await projects.create(project);
  const rewriter = script ? provider.settings() : BUILTIN_MODEL;
  const start = async (more = {}) =>
    (await api.optimizer.start({ projectId: id, plan: { rewriter, ...more } })).optimizationId;
  const run = async (more = {}) => api.optimizer.finished({ id: await start(more) });
  return { ...rest, api, provider, id, rewriter, start, run };
}

test("a rewriter sees learning questions only, and the verdict is taken on held-out ones only", async () => {
  const { api, run, provider } = await open(capable);
  const view = await run();
  const { learning, choosing, heldOut } = splitCases(VAGUE_CASES, 1);
  const sent = JSON.stringify(provider.requests.map(({ body }) => body));
  const isIn = (text) => (test) => test.prompt.match(/X\w+/g).every((word) => text.includes(word));
  expect(learning.some(isIn(sent))).toBe(true);
  expect([...heldOut, ...choosing].filter(isIn(sent))).toEqual([]);
  expect(heldOut.filter(isIn(JSON.stringify([view.changes, view.settings])))).toEqual([]);
  const { results } = await api.experiments.view({ id: view.verdictExperimentId });
  expect(results.cases.map(({ id }) => id)).toEqual(heldOut.map(({ id }) => id));
  expect(view.comparison).toMatchObject({ verdict: "better", regressed: [] });
  expect(view.comparison.addedTokens).toBeGreaterThan(0);
});

test("a deleted optimization takes its experiments with it, and its cases still count as used", async () => {
  const { api, run, id } = await open();
  const first = await run();
  const ran = [...first.earlierExperimentIds, first.experimentId];
  expect(ran.length).toBeGreaterThan(2);
  await api.optimizer.remove({ id: first.id });
  await expect(api.optimizer.view({ id: first.id })).rejects.toThrow("does not exist");
  expect(await api.optimizer.list({ projectId: id })).toEqual([]);
  for (const each of ran)
    await expect(api.experiments.view({ id: each })).rejects.toThrow("does not exist");
  expect((await run()).reuse).toContain("Not a fresh test");
});

test("with no rewriter it quotes the failing questions, and flags held-out cases that are used again", async () => {
  const { run } = await open();
  const first = await run();
  expect(first.edits[0]).toEqual({
    kind: "describe",
    toolId: "lookup_a",
    was: "Gets data",
    text: expect.stringMatching(
      /^Gets data\nUse it for requests like:\n- What is the forecast for X/,
    ),
  });
  expect(first.comparison.words).toMatch(/^Better.*untested on an LLM/);
  expect(first.reuse).toBeUndefined();
  expect((await run()).reuse).toMatch(/18 of the 18 held-out cases gave an earlier verdict/);
  expect((await run({ seed: 2 })).reuse).toMatch(/helped an earlier optimization/);
});

test("malformed rewrites are passed over, and the rules go on without them", async () => {
  const junk = ["", '{"descri', "I cannot help with that request today."];
  const { run, provider } = await open(() => ({ text: junk[(provider.requests.length - 1) % 3] }));
  const view = await run({ rounds: 1 });
  expect(view.comparison.verdict).toBe("better");
  expect(view.notes.filter((note) => note.includes("was not rewritten"))).toHaveLength(3);
});

test("a login in the rewriter's base URL moves to the store, and is still sent", async () => {
  const { run, rewriter, provider } = await open(capable);
  const baseUrl = rewriter.baseUrl.replace("//", "//ada:Zq7x@");
  const view = await run({ rounds: 1, rewriter: { ...rewriter, baseUrl } });
  expect(view.status).toBe("completed");
  expect(JSON.stringify(view)).not.toContain("Zq7x");
  expect(provider.requests[0].headers.authorization).toBe(`Basic ${btoa("ada:Zq7x")}`);
});

test("a rewriter that never stops is cut off", async () => {
  const { run } = await open(({ prompt }) => ({
    text: `${goodDescription(prompt)} `.repeat(60),
    end: "hang",
  }));
  const view = await run({ rounds: 1 });
  expect(view.attempts).toContainEqual(
    expect.objectContaining({ title: "Descriptions by the rewriter", broke: 0 }),
  );
  expect(Object.values(view.journal.rewrites).map(({ length }) => length)).toEqual([
    1500, 1500, 1500,
  ]);
});

test("it stops in the middle of a rewrite, and fails with the provider's words", async () => {
  const { api, start, run, provider } = await open(() =>
    provider.requests.length === 1 ? new Promise(() => {}) : { status: 401 },
  );
  const id = await start();
  await vi.waitUntil(() => provider.requests.length > 0, { timeout: 20_000 });
  expect((await api.optimizer.view({ id })).message).toMatch(
    /^Round 1 of 3: Descriptions by the rewriter/,
  );
  await api.optimizer.stop({ id });
  expect(await api.optimizer.view({ id })).toMatchObject({ status: "stopped", edits: [] });
  expect(await run()).toMatchObject({
    status: "failed",
    message: expect.stringContaining("The rewriter failed"),
  });
});

test("it builds on the active variant, whose tool may be renamed", async () => {
  const edits = [
    { kind: "rename", toolId: "lookup_a", name: "fetch_a" },
    { kind: "describe", toolId: "lookup_a", was: "Gets data", text: "Reads things" },
  ];
  const { run } = await open(undefined, { variants: [{ id: "draft", name: "Draft", edits }] });
  const view = await run();
  expect(view.edits[0]).toMatchObject({ toolId: "lookup_a", was: "Reads things" });
  expect(view.comparison.stillFailing).toEqual([]);
});
