import type { Budget, Spending } from "@/lib/domain/experiment";
import { createLedger } from "@/lib/domain/ledger";
import type { ModelSettings } from "@/lib/domain/model";
import type { RunSetup } from "@/lib/domain/run";
import { createBudgetKeeper } from "@/lib/experiments/budget/budget";
import { checkCostIsCountable } from "@/lib/experiments/budget/call-cost";
import { createToolCapture } from "../../recorder/captured-tools";
import type { Services } from "../../services";
import { runAgent } from "./agent-process";
import { NO_MODEL_CALL_HINT, UNREAD_REQUEST } from "./agent-subject";
import { createRequestGate } from "./request-gate";

/** An agent may ask a model to classify or screen the question before it offers any tool. */
const MOST_REQUESTS_WITHOUT_TOOLS = 3;

type Learning = {
  prompt: string;
  settings?: Pick<ModelSettings, "price" | "timeoutMs">;
  budget?: Budget;
  /** The cost of requests without tools is added to this. */
  spent?: Spending;
};

/** `hasCrashed` is also true for an agent that hung. */
export type AgentLearnt = { setup: RunSetup } | { problem: string; hasCrashed: boolean };

/**
 * Starts the watched agent, and stops it at its first request that has tools. That request is never sent.
 * Its tools become those of the agent's project.
 */
export async function learnAgent(
  services: Pick<Services, "recorder" | "projects" | "sandbox">,
  { prompt, settings = {}, budget = {}, spent = { modelCalls: 0, costUsd: 0 } }: Learning,
): Promise<AgentLearnt> {
  const agent = services.recorder.watched;
  if (!agent) throw new Error("No agent was named.");
  const keeper = createBudgetKeeper({ budget }, createLedger(budget, spent));
  const stopper = new AbortController();
  const { signal } = stopper;
  const fail = (reason: string): undefined => void stopper.abort(reason);
  const noTools = "The agent offered no tools to its model.";
  let setup: RunSetup | undefined;
  let requests = 0;

  const gate = createRequestGate({
    settings,
    signal,
    meter: (model, used) => keeper.limit(model, used, { onRefusal: fail }),
    mayRun: () => false,
    async onRequest(sent) {
      if (sent.setup.tools.length > 0) {
        setup = sent.setup;
        return stopper.abort();
      }
      if (++requests > MOST_REQUESTS_WITHOUT_TOOLS) fail(noTools);
      await checkCostIsCountable(budget, [sent.request]);
    },
    onWithheld: () => fail(noTools),
    onError: fail,
  });
  const middlewares = { agentSide: [gate], onUnreadRequest: () => fail(UNREAD_REQUEST) };
  const exit = await runAgent({ recorder: services.recorder, agent, prompt, middlewares, signal });
  await exit.session.close();

  if (setup) {
    const capture = createToolCapture(agent.projectId, services);
    capture.add(setup);
    await capture.flush();
    return { setup };
  }
  const sentences = signal.aborted
    ? [String(signal.reason)]
    : requests > 0
      ? [noTools, exit.problem]
      : ["The agent never called a model.", exit.problem ?? NO_MODEL_CALL_HINT];
  const problem = [...sentences, exit.stderr].filter(Boolean).join(" ");
  return { problem, hasCrashed: exit.problem !== undefined };
}
