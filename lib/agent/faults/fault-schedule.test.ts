import { expect, test } from "vitest";
import { NAIVE } from "@/lib/domain/guard-presets";
import { beforeStep, startOf } from "@/lib/trace/fork";
import { playTurn } from "@/test-support/play-turn";
import { openShop } from "@/test-support/whetstone";

const SEEDS = Array.from({ length: 100 }, (_, seed) => seed);
const faults = [{ kind: "tool-500", rate: 0.5 }];
const tools = { a: {}, b: {} };

/** For each call by its tool and arguments, whether each of its attempts was struck. */
async function strikes(seed, replies, guards) {
  const { events } = await playTurn({ tools, replies, guards, faults, options: { seed } });
  const byCall = {};
  const keys = {};
  for (const event of events) {
    if (event.type === "call-attempt") {
      keys[event.callId] = `${event.toolId}${event.arguments.n ?? ""}`;
      byCall[keys[event.callId]] = [...(byCall[keys[event.callId]] ?? []), false];
    }
    if (event.from === "fault") byCall[keys[event.callId]].splice(-1, 1, true);
  }
  return byCall;
}

test("the same calls are struck under other guards, in other steps and another order", async () => {
  const [a1, a2, b] = [["a", { n: 1 }], ["a", { n: 2 }], ["b"]];
  const seen = new Set();
  for (const seed of SEEDS) {
    const hardened = await strikes(seed, ["I will call a now.", [b, a1, a2]]);
    const naive = await strikes(seed, [[a1], [["b", "{"]], [a1], [a2], [a1], [b]], NAIVE);
    expect([naive.a2[0], naive.b[0]]).toEqual([hardened.a2[0], hardened.b[0]]);
    // The model's own repeats meet what the guard's retries met.
    expect(naive.a1.slice(0, hardened.a1.length)).toEqual(hardened.a1);
    seen.add(hardened.a1.join());
  }
  expect(seen.size).toBe(4);
});

test("trying again and forking meet the same faults, with no seed in the project", async () => {
  const shop = await openShop(
    ({ results }) =>
      results.length < 8
        ? { calls: [{ name: "echo", arguments: { text: `${results.length % 3}` } }] }
        : { text: "Done" },
    {
      guards: NAIVE,
      faults: [
        { kind: "empty-result", rate: 1, atMost: 1 },
        ...faults,
        { kind: "wrong-types", rate: 0.2 },
      ],
    },
  );
  async function run(request) {
    const { runId } = await shop.runs.start({ projectId: shop.projectId, ...request });
    await shop.watch(runId);
    const turns = await shop.runs.conversation(runId);
    const struck = turns
      .flatMap(({ events }) => events)
      .flatMap(({ type, from, kind }) =>
        from === "fault" ? kind : type === "call-end" ? "|" : [],
      );
    return { view: turns.at(-1), struck };
  }
  const { view, struck } = await run({ prompt: "Go", seed: 5 });
  expect(struck).toEqual(expect.arrayContaining(["tool-500", "empty-result"]));
  for (const from of [startOf(view), beforeStep(view, 3), beforeStep(view, 6)]) {
    expect((await run({ ...from, repeats: view.id })).struck).toEqual(struck);
  }
});
