import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { RunEvent } from "@/lib/domain/event";
import { Fault } from "@/lib/domain/fault";
import { HARDENED } from "@/lib/domain/guard-presets";
import { createModel } from "@/lib/models/create-model";
import { closingEvents, historyOf } from "@/lib/trace/history";
import { startMockProvider } from "@/test-support/mock-provider";
import { playTurn } from "@/test-support/play-turn";

const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const toolName = fc.constantFrom("a", "b", "c");
const inputSchema = { type: "object", properties: { n: { type: "integer" } }, required: ["n"] };

const ERRORS = [{ status: 429 }, { status: 503 }, { status: 404 }, { code: "ECONNRESET" }, {}];
const act = fc.record({
  waitMs: fc.constantFrom(0, 10, 200, 100_000),
  children: fc.array(fc.tuple(toolName, fc.constantFrom({ n: 1 }, { n: 2 }, { n: "x" })), {
    maxLength: 2,
  }),
  error: maybe(fc.constantFrom(...ERRORS)),
});
const tool = fc.record({
  effect: fc.constantFrom("read", "idempotent", "write"),
  needsApproval: fc.boolean(),
  cacheMs: maybe(fc.constant(500)),
  timeoutMs: maybe(fc.constant(150)),
  fallback: maybe(fc.record({ tool: toolName })),
  dependsOn: maybe(maybe(toolName.map((name) => [{ parameter: "n", tool: name, field: "n" }]))),
  acts: fc.array(act, { minLength: 1, maxLength: 4 }),
});
const call = fc.tuple(
  fc.oneof({ arbitrary: toolName, weight: 6 }, fc.constantFrom("nope", "functions.a", "", "a b/c")),
  fc.oneof(
    { arbitrary: fc.constantFrom({ n: 1 }, { n: 2 }, { n: "3" }), weight: 5 },
    fc.constantFrom({}, { n: 1, extra: 1 }, { n: 1.5 }, "", '{"n":', '{"n":1}{"n":2}', "null"),
  ),
  fc.nat(9).map((pickFault) => pickFault === 9),
);
const modelError = fc
  .boolean()
  .map((retryable) => ({ finish: "error", error: { kind: "server", message: "Down", retryable } }));
const scenario = fc.record({
  tools: fc.record({ a: tool, b: tool, c: tool }),
  replies: fc.array(
    fc.oneof(
      { arbitrary: fc.array(call, { minLength: 1, maxLength: 4 }), weight: 8 },
      fc.constantFrom("I'll call a now.", { parts: [] }),
      modelError,
    ),
    { minLength: 1, maxLength: 6 },
  ),
  faults: fc.array(
    fc.record({
      kind: fc.constantFrom(...Fault.shape.kind.options),
      rate: fc.constantFrom(0.2, 0.6),
    }),
    { maxLength: 3 },
  ),
  guards: fc.record({
    parallel: fc.record({ on: fc.boolean(), atOnce: fc.constantFrom(1, 2, 16) }),
    timeout: fc.record({ on: fc.boolean(), ms: fc.constant(1000) }),
    limits: fc.constantFrom(HARDENED.limits, { steps: 3, calls: 8, depth: 2, runMs: 900 }),
  }),
  stopAt: maybe(fc.nat(3000)),
  options: fc.record({ seed: fc.nat() }),
  allowed: fc.boolean(),
  crashAfter: fc.nat(60),
  provider: fc.constantFrom("compatible", "openai", "anthropic", "google"),
});

const provider = await startMockProvider(() => ({ text: "Accepted." }));
afterAll(() => provider.close());

async function refusalOf(events, name) {
  const reply = await createModel(provider.settings(name), { apiKey: "key", fetch }).step({
    system: "",
    messages: [...historyOf(events), { role: "user", text: "Go on." }],
    tools: [{ id: "a", name: "a", description: "A.", inputSchema, place: { sourceId: "" } }],
    toolChoice: "auto",
    signal: new AbortController().signal,
    onRequest() {},
    onDelta() {},
  });
  return reply.error?.message;
}

function expectWhole(events) {
  const idsOf = (type) => events.filter((event) => event.type === type).map(({ callId }) => callId);
  expect(idsOf("call-end").sort()).toEqual([...new Set(idsOf("call-start"))].sort());
  expect(events.findIndex(({ type }) => type === "run-end")).toBe(events.length - 1);
}

test("whatever the model, the tools, the faults and Stop do, the loop keeps its promises", async () => {
  const seen = new Set();
  const property = fc.asyncProperty(
    scenario,
    async ({ tools, allowed, crashAfter, provider, ...play }) => {
      const tookEffect = [];
      const withHandler = ({ acts, ...settings }) => ({
        ...settings,
        inputSchema,
        async execute(input, { run, wait, callTool, callId }) {
          const { waitMs, children, error } = acts[run % acts.length];
          if (error?.status === 429) throw error;
          if (settings.effect === "write") tookEffect.push(callId);
          await Promise.all(children.map((child) => callTool(...child)));
          await wait(waitMs);
          if (error) throw error;
          return input;
        },
      });
      const { events, runs, requests, outcomes } = await playTurn({
        ...play,
        tools: Object.fromEntries(
          Object.entries(tools).map(([name, spec]) => [name, withHandler(spec)]),
        ),
        approve: async () => allowed,
      });
      for (const outcome of outcomes) seen.add(outcome);

      expectWhole(events);
      for (const event of events) RunEvent.parse(event);
      for (const { input } of runs)
        expect([Object.keys(input), Number.isInteger(input.n)]).toEqual([["n"], true]);
      expect(tookEffect).toEqual([...new Set(tookEffect)]);

      // The log alone gives back what the model was sent, and a provider takes it even after a crash.
      const sent = requests.at(-1)?.messages ?? [];
      expect(historyOf(events).slice(0, sent.length)).toEqual(sent);
      const stored = events.slice(0, crashAfter + 1);
      const recovered = [...stored, ...closingEvents(stored, "interrupted")];
      expectWhole(recovered);
      expect(await refusalOf(events, provider)).toBeUndefined();
      expect(await refusalOf(recovered, provider)).toBeUndefined();
    },
  );
  await fc.assert(property, { seed: 2027, numRuns: 300 });
  expect(seen.size, "every outcome but `interrupted` came up").toBe(13);
});
