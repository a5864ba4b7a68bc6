import { runTurn } from "@/lib/agent/run-turn";
import type { RunEnd } from "@/lib/agent/turn";
import type { EventDraft, RunEvent } from "@/lib/domain/event";
import type { ExperimentDesign } from "@/lib/domain/experiment";
import type { Model } from "@/lib/domain/model";
import type { NetworkAccess } from "@/lib/domain/network-access";
import type { RunSetup } from "@/lib/domain/run";
import type { BudgetKeeper } from "@/lib/experiments/budget/budget";
import { grade } from "@/lib/experiments/grading/grade";
import type { Backoff } from "@/lib/experiments/trials/backoff";
import { withCaseResults } from "@/lib/experiments/trials/case-results";
import { withWritesMocked } from "@/lib/experiments/trials/mock-writes";
import type { TrialResult } from "@/lib/experiments/trials/run-trials";
import { trialOpening } from "@/lib/experiments/trials/trial-opening";
import { type TrialPlace, trialRun } from "@/lib/experiments/trials/trial-run";
import type { Sandbox } from "@/lib/sandbox/sandbox";
import type { Embed } from "@/lib/similarity/embeddings";
import { newId } from "@/lib/store/ids";
import { startStopwatch } from "@/lib/utils/stopwatch";
import { openConversation } from "../runs/execute-run";
import type { Runs } from "../runs/runs";

export type ReadyArm = { setup: RunSetup; model: Model; embed?: Embed; backoff: Backoff };

type TrialContext = {
  id: string;
  projectId: string;
  design: ExperimentDesign;
  runs: Pick<Runs, "openLog">;
  sandbox: Sandbox;
  network: NetworkAccess;
  budget: BudgetKeeper;
  signal: AbortSignal;
};

/** Runs one trial as a stored run, in a conversation of its own, and grades it. */
export async function runTrial(
  context: TrialContext,
  arm: ReadyArm,
  place: TrialPlace,
): Promise<TrialResult> {
  const { id: experimentId, projectId, design } = context;
  const { setup, options } = trialRun(design, arm.setup, place);
  const { prompt } = place.test;
  const runId = newId();
  const now = startStopwatch();
  const head = { id: runId, projectId, experimentId, startedAt: Date.now() };
  const stored = context.runs.openLog({ ...head, setup, options, prompt }, now);
  const events: RunEvent[] = [];
  function emit(draft: EventDraft): void {
    stored.emit(draft);
    if (draft.type !== "step-delta") events.push({ ...draft, seq: events.length, at: now() });
  }

  let heldBackMs = 0;
  const onWait = (ms: number): number => (heldBackMs += ms);
  let budgetRefusal: string | undefined;
  const outOfBudget = new AbortController();
  const model = context.budget.limit(arm.model, setup.model, {
    onWait,
    onRefusal(reason) {
      budgetRefusal = reason;
      outOfBudget.abort({ status: "interrupted", reason } satisfies RunEnd);
    },
  });
  const conversation = openConversation({ ...context, ...setup, seed: options.seed });
  const opening = trialOpening(place.test, setup.tools);
  opening.events.forEach(emit);
  const toolbox = withWritesMocked(conversation.toolbox, design.plan.allowWrites, options.seed);
  await runTurn({
    setup,
    options,
    history: opening.messages,
    model: arm.backoff.pace(model, onWait),
    toolbox: withCaseResults(toolbox, place.test),
    cache: conversation.cache,
    embed: arm.embed,
    log: { emit, flush: stored.flush },
    signal: AbortSignal.any([context.signal, outOfBudget.signal]),
    // Approval is safe here: every tool that needs it and could reach a real system is replaced by
    // a mock.
    approve: async () => true,
  });
  conversation.close();
  await stored.flush();

  const replies = events.filter((event) => event.type === "step-end");
  const spent = {
    runId,
    budgetRefusal,
    modelCalls: replies.length,
    costUsd: replies.reduce((total, { usage }) => total + (usage.costUsd ?? 0), 0),
  };
  if (budgetRefusal) return spent;
  const end = events.at(-1);
  if (end?.type !== "run-end" || end.status === "cancelled" || end.status === "interrupted")
    return spent;
  const graded = grade(place.test, { setup, options, events });
  const durationMs = Math.max(0, Math.round((graded.durationMs - heldBackMs) * 10) / 10);
  return { ...spent, grade: { ...graded, durationMs }, error: replies.at(-1)?.error };
}
