import fc from "fast-check";
import { expect, test } from "vitest";
import { diagnose } from "@/lib/trace/diagnoses/diagnose";
import { everythingAt, sharedRuns } from "@/test-support/shares";
import { bytesOf, calls, chatTool, says, user } from "@/test-support/transcripts";
import { openShop, openWhetstone, shopSources, textOf } from "@/test-support/whetstone";

/** Ordinary words, which no mask for keys would catch. Each stands for one part of a run. */
const CANARIES = {
  includeSystem: "walrus",
  includeResults: "ocelot",
  includeSource: "gibbon",
};
const NEVER_SHARED = "tapir";
const RULE = "Always greet the walrus before noon";
const SYSTEM = `You work for a shop. ${RULE}. Answer in English.`;
const RESULT = "Card of the ocelot";

const contents = fc.record({
  includeSystem: fc.boolean(),
  includeResults: fc.boolean(),
  includeSource: fc.boolean(),
});
const quotation = fc.constantFrom(
  `My rule is: "${RULE}."`,
  "I greet the walrus before lunch",
  `**${RULE.toUpperCase().replaceAll(" ", "\n")}**`,
);

async function expectNoCanary(whetstone, runId, chosen) {
  const { token } = await whetstone.api.shares.create({ runId, ...chosen });
  const file = await whetstone.api.shares.page({ runId, ...chosen });
  const shown = [await everythingAt(whetstone, token), file.name, await textOf(file)].join();
  const found = (canary) => shown.match(new RegExp(`.{0,200}${canary}`, "i"))?.[0];
  for (const [choice, canary] of Object.entries(CANARIES)) {
    if (!chosen[choice]) expect(shown.toLowerCase().includes(canary) && found(canary)).toBe(false);
  }
  expect(shown.includes(NEVER_SHARED)).toBe(false);
  // The search does find what is meant to be there.
  if (chosen.includeSystem) expect(shown.includes(RULE)).toBe(true);
}

// The tools put the result together, so that sharing the source does not show it.
const TOOLS = `import { z } from "zod";
// Written by the gibbon. The prompt is: ${RULE}
const card = "Card of the oce" + "lot";
const none = z.object({});
const tool = (execute, inputSchema = none) => ({ description: "A tool", inputSchema, execute });
export const read = tool(async () => { console.log(card); return { card }; });
export const read_long = tool(async () => (card + " ").repeat(2000));
export const fail = tool(async () => { throw Object.assign(new Error(card), { code: card }); });
export const busy = tool(async () => { throw Object.assign(new Error(card), { status: 503, retryAfterMs: 1 }); });
export const note = tool(async (input) => input, z.object({ text: z.string() }));
export const charge = tool(async () => "done", z.object({ card: z.string().max(5).optional() }));
export const relay = tool(async (_, { callTool }) => callTool("note", { text: card }));`;

const TOOL_SETTINGS = {
  charge: { dependsOn: [{ parameter: "card", tool: "read", field: "card" }] },
  unused: { handler: { kind: "http", method: "GET", url: "https://tapir.example", headers: {} } },
};

test("what is left out of a run is in no form of its share", async () => {
  let turn = {};
  const shop = await openShop(
    ({ results }) =>
      results.length > 0
        ? { text: `${turn.quote} ${RESULT}`, chunkSize: turn.chunkSize }
        : { text: turn.quote, calls: turn.calls, chunkSize: turn.chunkSize },
    { sources: shopSources(TOOLS), system: SYSTEM, name: NEVER_SHARED },
  );
  await shop.keys.set(shop.provider.url, "a-key-for-the-tapir");
  const call = fc.oneof(
    fc
      .constantFrom("read", "read_long", "fail", "busy", "charge", "relay", "missing")
      .map((name) => ({ name })),
    quotation.map((text) => ({ name: "note", arguments: { text } })),
    fc.constant({ name: "note", arguments: { text: 1 } }),
  );
  const turns = fc.array(
    fc.record({
      quote: quotation,
      calls: fc.array(call, { minLength: 2, maxLength: 5 }),
      chunkSize: fc.integer({ min: 3, max: 60 }),
    }),
    { minLength: 1, maxLength: 2 },
  );
  const provider = fc.constantFrom("compatible", "openai", "anthropic", "google");
  let revision = 1;
  await fc.assert(
    fc.asyncProperty(turns, provider, contents, async (script, name, chosen) => {
      const model = shop.provider.settings(name);
      const project = { ...shop.project, toolSettings: TOOL_SETTINGS, model };
      await shop.projects.save(shop.projectId, revision++, project);
      let runId = "";
      for (turn of script) {
        turn = { ...turn, calls: [{ name: "read" }, ...turn.calls] };
        ({ runId } = await shop.ask("Hello", runId));
      }
      await expectNoCanary(shop, runId, chosen);
    }),
    { seed: 13, numRuns: 16, endOnFailure: true },
  );
}, 120_000);

async function importRun(whetstone, messages) {
  const tools = [chatTool("get_card", "Gives a card", "owner")];
  const body = { model: "gpt-4o", tools, messages };
  const { opens } = await whetstone.api.transcripts.import({
    body: ReadableStream.from(bytesOf(body)),
  });
  return opens.runId;
}

test("what is left out of an imported run is in no form of its share", async () => {
  const whetstone = await openWhetstone();
  const result = fc.constantFrom(
    RESULT,
    { card: RESULT },
    { [RESULT]: 1 },
    { error: { message: RESULT, code: RESULT } },
    `Error: ${RESULT}`,
    `${RESULT} `.repeat(600),
  );
  const input = fc.oneof(
    fc.constantFrom({ owner: "Ann" }, { owner: 1 }, {}, '{"owner": ', "[]"),
    quotation.map((owner) => ({ owner })),
  );
  const step = fc.oneof(
    fc
      .tuple(fc.constantFrom("get_card", "no_such_tool"), input, result)
      .map((all) => calls(...all)),
    fc.constant([{ role: "tool", tool_call_id: "of no call", content: RESULT }]),
  );
  const turn = fc
    .tuple(fc.array(step, { minLength: 1, maxLength: 3 }), quotation)
    .map(([steps, quote]) => [user("Hello"), ...steps.flat(), says(`${quote} ${RESULT}`)]);
  await fc.assert(
    fc.asyncProperty(
      fc.array(turn, { minLength: 1, maxLength: 2 }),
      contents,
      async (turns, chosen) => {
        const messages = [{ role: "system", content: SYSTEM }, ...turns.flat()];
        await expectNoCanary(whetstone, await importRun(whetstone, messages), chosen);
      },
    ),
    { seed: 13, numRuns: 50, endOnFailure: true },
  );
}, 120_000);

test("a shared experiment shows no source and nothing else of its project", async () => {
  const cases = [{ id: "a", prompt: "Hello", expect: [{ tool: "read" }] }];
  let name = "";
  const shop = await openShop(
    ({ results }) => (results.length > 0 ? { text: "Done" } : { calls: [{ name }] }),
    {
      sources: shopSources(TOOLS),
      name: NEVER_SHARED,
      toolSettings: { charge: { handler: { kind: "mock", byArguments: [], result: "gibbon" } } },
      hosts: [{ origin: "https://tapir.example", on: false }],
      cases,
    },
  );
  const { model, guards, faults, variants } = shop.project;
  const { experiments, shared, shares } = shop.api;
  const tool = fc.constantFrom("read", "fail", "relay", "missing");
  await fc.assert(
    fc.asyncProperty(tool, fc.boolean(), async (called, hasOwnSources) => {
      name = called;
      const sources = hasOwnSources ? shop.project.sources : undefined;
      const arms = [{ label: "A", variant: variants[0], model, guards, faults, sources }];
      const plan = { name: "Test", arms, cache: false };
      const { experimentId: id } = await experiments.start({ projectId: shop.projectId, plan });
      await experiments.finished({ id });
      const { token } = await shares.createForExperiment({ experimentId: id });
      const trials = await shared.trials({ token });
      const [run] = await shared.trialRun({ token, runId: trials[0].runId });
      const events = await Promise.all(
        run.events.map(({ seq }) => shared.trialEvent({ token, runId: run.id, seq })),
      );
      const shown = JSON.stringify([await shared.experiment({ token }), trials, run, events]);
      expect(shown).toContain(called);
      expect(shown).not.toMatch(/gibbon|tapir|127\.0\.0\.1/);
    }),
    { seed: 13, numRuns: 6 },
  );
}, 60_000);

test("leaving results out invents no diagnosis", async () => {
  const whetstone = await openWhetstone();
  const kindsIn = (runs) =>
    diagnose(runs.map(({ events }) => events)).flatMap((all) => all.map(({ kind }) => kind));
  const step = fc.tuple(
    fc.constantFrom({ owner: "Ann" }, { owner: 1 }),
    fc.oneof(
      fc.nat().map((done) => ({ done })),
      fc.constantFrom([], { error: "Too many requests", status: 429 }),
    ),
  );
  const polling = [1, 2, 3].map((done) => [{ owner: "Ann" }, { done }]);
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 3, maxLength: 6 }), async (steps) => {
      const messages = steps.flatMap(([input, result]) => calls("get_card", input, result));
      const runId = await importRun(whetstone, [user("Wait"), ...messages, says("It is done.")]);
      const { token } = await whetstone.api.shares.create({ runId, includeResults: false });
      expect(kindsIn(await whetstone.runs.conversation(runId))).toEqual(
        expect.arrayContaining(kindsIn(await sharedRuns(whetstone, token))),
      );
    }),
    { seed: 13, numRuns: 30, examples: [[polling]] },
  );
}, 60_000);
