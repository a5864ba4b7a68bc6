import type { EventDraft } from "../lib/domain/event";
import { HARDENED } from "../lib/domain/guard-presets";
import type { RunSetup } from "../lib/domain/run";
import { newId } from "../lib/store/ids";
import type { RunWriter } from "../lib/store/runs/run-writer";
import { type Random, seededRandom } from "../lib/utils/random";

const NOUNS = ["order", "customer", "invoice", "ticket", "refund", "shipment", "product", "note"];
const TOOLS = ["get", "list", "update", "search"].flatMap((verb) =>
  NOUNS.map((noun) => `${verb}_${noun}`),
);
const STEPS = 4;
export const CALLS_A_RUN = 20;

const SETUPS = ["large", "small", "tiny"].flatMap((id) =>
  ["Draft", "Shorter"].map(
    (variant): RunSetup => ({
      sources: [],
      variant,
      edits: [],
      tools: [],
      system: "",
      model: { provider: "compatible", id },
      guards: HARDENED,
      faults: [],
    }),
  ),
);

/** Numbers stand for time that passes. */
function* call(callId: string, step: number, random: Random): Generator<EventDraft | number> {
  const place = Math.floor(random() ** 2 * TOOLS.length);
  const [toolId = "", fate] = [TOOLS[place], random()];
  const input = { id: `id-${Math.floor(random() * 1e7)}` };
  const start = {
    type: "call-start",
    callId,
    step,
    rawArguments: JSON.stringify(input),
    arguments: input,
  } as const;
  const fail = (
    outcome: "unknown-tool" | "invalid-arguments" | "tool-error" | "timeout",
    message: string,
  ) => ({ type: "call-end", callId, outcome, result: { error: outcome, message } }) as const;
  if (fate < 0.01) {
    yield { ...start, name: `${toolId}s` };
    return yield fail("unknown-tool", "There is no such tool.");
  }
  yield { ...start, name: toolId, toolId };
  if (fate < 0.05) {
    const issue = { path: place % 2 ? "id" : "items[2].sku", message: "It must be an integer." };
    return yield { ...fail("invalid-arguments", issue.message), issues: [issue] };
  }
  const attempt = {
    type: "call-attempt",
    callId,
    toolId,
    handler: place === 2 ? "mock" : "code",
    arguments: input,
  } as const;
  if (fate > 0.97) yield attempt;
  yield attempt;
  yield (5 + place * 10) * Math.exp(3 * random() * random());
  if (fate < 0.08)
    return yield fail(fate < 0.07 ? "tool-error" : "timeout", "The warehouse is busy.");
  yield { type: "call-end", callId, outcome: "ok", result: { ...input, status: "shipped" } };
}

/** Stores made-up runs as real ones are stored, spread evenly over a stretch of time. */
export async function seedCalls(
  open: RunWriter["open"],
  { projectId, runs, from, to }: { projectId: string; runs: number; from: number; to: number },
): Promise<void> {
  const random = seededRandom(1);
  for (let index = 0; index < runs; index++) {
    const setup = SETUPS[Math.floor(random() * SETUPS.length)];
    const startedAt = Math.floor(from + ((to - from) * index) / runs);
    const prompt = `Question ${index}`;
    let now = 0;
    const log = open(
      { id: newId(), projectId, startedAt, setup, options: { seed: 1 }, prompt },
      () => now,
    );
    log.emit({ type: "user-message", text: prompt, by: "user" });
    for (let step = 1; step <= STEPS; step++) {
      const usage = {
        inputTokens: 900,
        outputTokens: 60,
        costUsd: setup.model.id === "tiny" ? undefined : 0.002,
      };
      log.emit({ type: "step-start", step, toolChoice: "auto" });
      log.emit({ type: "step-end", step, parts: [], finish: "tool-calls", usage });
      for (let each = 0; each < CALLS_A_RUN / STEPS; each++) {
        for (const next of call(`${step}-${each}`, step, random)) {
          if (typeof next === "number") now += next;
          else log.emit(next);
        }
      }
    }
    log.emit({ type: "run-end", status: "completed" });
    if (index % 100 === 99 || index === runs - 1) await log.flush();
  }
}
