import { expect, it } from "vitest";
import { modelLabel } from "@/lib/models/providers";
import { divergenceOf } from "@/lib/trace/compare/divergence";
import { setupDifferences } from "@/lib/trace/compare/setup-differences";
import { diagnose } from "@/lib/trace/diagnoses/diagnose";
import { beforeStep, lastAnswer, startOf } from "@/lib/trace/fork";
import { summarize } from "@/lib/trace/summary";
import { openShop } from "@/test-support/whetstone";

const REWORDED = {
  id: "v",
  name: "Reworded",
  edits: [{ kind: "describe", toolId: "echo", was: "Repeats a text", text: "Says it back" }],
};

async function openFork(provider = "compatible") {
  const shop = await openShop(({ results }) =>
    results.length === 0
      ? { reasoning: "Count first.", calls: [{ name: "count_visit" }] }
      : { text: `It is ${results}` },
  );
  async function run(request) {
    const { runId } = await shop.runs.start({
      projectId: shop.projectId,
      model: shop.provider.settings(provider),
      ...request,
    });
    await shop.watch(runId);
    const conversation = await shop.runs.conversation(runId);
    const view = conversation.at(-1);
    const whole = { ...(await shop.runs.get(runId)), events: view.events };
    return {
      view,
      whole,
      answered: lastAnswer(conversation).flatMap(({ events }) => events),
      ...summarize(view.events),
    };
  }
  return { ...shop, run, first: await run({ prompt: "Count" }) };
}

it("gives the model another result, runs no earlier call again, and diverges there", async () => {
  const { run, first } = await openFork();
  const result = { callId: first.calls[0].callId, result: "ninety", isError: false };
  const fork = await run({ ...beforeStep(first.view, 2), result });
  expect(fork).toMatchObject({ answer: "It is ninety", calls: [] });
  expect(divergenceOf(first.answered, fork.answered)).toEqual({
    step: 1,
    over: "results",
    sides: ['count_visit → {"visits":1}', "count_visit → ninety"],
  });
  expect(setupDifferences(first.whole, fork.whole, modelLabel)).toEqual([]);
  const [inA, inB] = ["/a/model.gguf", "/b/model.gguf"].map((id) => ({
    ...first.whole,
    setup: { ...first.whole.setup, model: { provider: "local", id } },
  }));
  expect(setupDifferences(inA, inB, modelLabel).map(({ what }) => what)).toEqual(["Model"]);

  const again = await run(startOf(fork.view));
  expect(divergenceOf(fork.answered, again.answered)).toBeUndefined();
});

it("diagnoses a fork by the result that its model was given", async () => {
  const { run, first, runs } = await openFork();
  const result = { callId: first.calls[0].callId, result: { visits: [] }, isError: false };
  const { view } = await run({ ...beforeStep(first.view, 2), result });
  const turns = (await runs.conversation(view.id)).map(({ events }) => events);
  expect(diagnose(turns)).toMatchObject([[], [{ kind: "answer-from-nothing" }]]);
});

it("refuses to change a result that a reused step has already read", async () => {
  const { run, first } = await openFork();
  const result = { callId: first.calls[0].callId, result: 1, isError: false };
  await expect(run({ parent: { runId: first.view.id }, prompt: "And?", result })).rejects.toThrow(
    /just before the fork/,
  );
});

it.each([
  ["anthropic", "anthropic", "drop_block"],
  ["anthropic", "google", "skip_thought_signature_validator"],
  ["google", "openai", "function_call_output"],
  ["openai", "anthropic", "tool_result"],
])("goes on from %s's signed reasoning with %s and other tools", async (from, to, sent) => {
  const { run, first, provider } = await openFork(from);
  const model = { ...provider.settings(to), ...(to === "google" && { id: "gemini-3-pro" }) };
  const fork = await run({ ...beforeStep(first.view, 2), variant: REWORDED, model });
  expect(fork).toMatchObject({ status: "completed", calls: [] });
  expect(JSON.stringify(provider.requests.at(-1).body)).toContain(sent);
  expect(setupDifferences(first.whole, fork.whole, modelLabel)).toContainEqual({
    what: "`echo` description",
    sides: ["Repeats a text", "Says it back"],
  });
});
