import { runTurn } from "@/lib/agent/run-turn";
import type { RunEnd } from "@/lib/agent/turn";
import type { ResultEdit, RunEvent } from "@/lib/domain/event";
import { LIMITS } from "@/lib/domain/limits";
import type { Message } from "@/lib/domain/message";
import type { NetworkAccess } from "@/lib/domain/network-access";
import { activeVariant } from "@/lib/domain/new-project";
import type { Run, RunRequest, RunSetup } from "@/lib/domain/run";
import type { HandlerReply } from "@/lib/domain/toolbox";
import { checkCostIsCountable } from "@/lib/experiments/budget/call-cost";
import type { Sandbox } from "@/lib/sandbox/sandbox";
import { setupTitle } from "@/lib/schema/setup-title";
import { openModel } from "@/lib/server/providers/open-model";
import { compileSources } from "@/lib/sources/compile";
import { newId } from "@/lib/store/ids";
import type { RunStore } from "@/lib/store/runs/run-store";
import type { NewRun, RunWriter, StoredLog } from "@/lib/store/runs/run-writer";
import { historyOf } from "@/lib/trace/history";
import { InputError, messageOf } from "@/lib/utils/errors";
import { checkSize } from "../check-input";
import type { Keyring, ModelKey } from "../keys/keys";
import { limitToProject } from "../network/limit-to-project";
import type { Projects } from "../projects/projects";
import { embedFor } from "../providers/open-model";
import { turnsUpTo, withEvents } from "./conversation";
import { drawSeed, openConversation } from "./execute-run";
import { createIdleConversations } from "./idle-conversations";
import { withRecordedMocks } from "./recorded-mocks";
import type { Recovery } from "./recovery";
import { optionsToRepeat, toolsWithExternalAccess } from "./repeated-run";
import { buildSetup } from "./run-setup";

export type Runner = {
  /** Returns once the run is stored. The run then continues, whether or not anyone is watching. */
  start: (request: RunRequest) => Promise<{ runId: string }>;
  /** Returns once the run has ended. */
  stop: (runId: string) => Promise<void>;
  approve: (runId: string, callId: string, allowed: boolean) => Promise<void> | void;
  /** Gives a manual tool's call its result. */
  answer: (runId: string, callId: string, reply: HandlerReply) => Promise<void> | void;
  /** Whether this process is executing the run, or still has its module state for a follow-up. */
  holds: (runId: string) => boolean;
  /** Ends every run as interrupted. */
  close: () => Promise<void>;
};

type Parts = {
  projects: Pick<Projects, "require" | "allowedNow" | "storeModelSecrets">;
  store: RunStore;
  writer: RunWriter;
  recovery: Recovery;
  keyring: Keyring;
  sandbox: Sandbox;
  network: NetworkAccess;
};

type EarlierTurns = {
  parent?: Run["parent"];
  history: Message[];
  /** The run whose module state matches this history. A fork from the middle of a run has none. */
  follows?: string;
  /** The changed result, which is already part of `history`. */
  edit?: ResultEdit;
  events?: RunEvent[];
};

type ActiveRun = {
  stopper: AbortController;
  approvals: Map<string, (allowed: boolean) => void>;
  results: Map<string, (reply: HandlerReply) => void>;
  ended: Promise<void>;
};

const SHUT_DOWN: RunEnd = {
  status: "interrupted",
  reason: "The server was shut down during this run.",
};

async function loadEarlierTurns(
  store: RunStore,
  { projectId, parent, result }: RunRequest,
): Promise<EarlierTurns> {
  if (!parent) return { history: [] };
  const turns = await turnsUpTo(store, parent.runId, parent.seq);
  if (turns.at(-1)?.projectId !== projectId) {
    throw new InputError(
      "The run to continue from is not in this project. Start a new conversation.",
    );
  }
  if (!turns.at(-1)?.ended) {
    throw new InputError("The last turn is still running. Wait for it, or stop it.");
  }
  const events = (await withEvents(store, turns, "results")).flatMap((run) => run.events);
  const last = events.at(-1);
  return {
    parent: { runId: parent.runId, seq: last?.seq ?? 0 },
    history: result ? editedHistory(events, result) : historyOf(events),
    edit: result,
    events,
    follows: last?.type === "run-end" ? parent.runId : undefined,
  };
}

/** Only the latest results can be changed, because later replies and their signed thinking depend on the earlier ones. */
function editedHistory(events: RunEvent[], edit: ResultEdit): Message[] {
  const history = historyOf([...events, { type: "result-edit", seq: 0, at: 0, ...edit }]);
  const last = history.at(-1);
  if (last?.role === "tool" && last.results.some(({ callId }) => callId === edit.callId)) {
    return history;
  }
  throw new InputError("Only a result of the step just before the fork can be changed.");
}

/** What the run answers: the new prompt, or without one the question that is still open. */
function questionOf(prompt: string | undefined, history: Message[]): string {
  if (prompt?.trim()) {
    checkSize(Buffer.byteLength(prompt), LIMITS.promptBytes, "The message");
    return prompt;
  }
  const asked = history.findLast((message) => message.role === "user");
  if (prompt === undefined && asked && history.at(-1)?.role !== "assistant") return asked.text;
  throw new InputError("There is nothing to answer. Write a message.");
}

function titleOf({ prompt, repeats }: RunRequest, past: EarlierTurns, setup: RunSetup): string {
  const isFork = past.parent && (prompt === undefined || !past.follows);
  const start = isFork ? "Fork" : repeats ? "Rerun" : past.parent && "Follow-up";
  return [start, setupTitle(setup)].filter(Boolean).join(" · ");
}

function takeWaiting<Resolve>(
  calls: Map<string, Resolve> | undefined,
  callId: string,
  what: string,
): Resolve {
  const resolve = calls?.get(callId);
  if (!resolve) throw new InputError(`This call is no longer waiting for ${what}.`);
  calls?.delete(callId);
  return resolve;
}

export function createRunner(parts: Parts): Runner {
  const { projects, store, writer, recovery, keyring, sandbox, network } = parts;
  const active = new Map<string, ActiveRun>();
  const idle = createIdleConversations();
  let closing = false;

  function launch(run: NewRun, past: EarlierTurns, prompt?: string, apiKey?: ModelKey): StoredLog {
    const { id, setup, options } = run;
    const conversation =
      (past.follows && idle.take(past.follows, setup)) ||
      openConversation({
        ...setup,
        ...options,
        sandbox,
        network: limitToProject(network, projects, run.projectId),
        continued: past.parent !== undefined,
      });
    const log = writer.open(run);
    if (past.edit) log.emit({ type: "result-edit", ...past.edit });
    const stopper = new AbortController();
    const approvals: ActiveRun["approvals"] = new Map();
    const results: ActiveRun["results"] = new Map();
    log.failed.addEventListener("abort", () => stopper.abort());

    async function execute(): Promise<void> {
      await runTurn({
        setup,
        options,
        history: past.history,
        earlierEvents: past.events,
        prompt,
        toolbox: conversation.toolbox,
        cache: conversation.cache,
        model: openModel(setup.model, apiKey),
        embed: embedFor(setup, keyring),
        signal: stopper.signal,
        approve: (callId) => new Promise((answer) => approvals.set(callId, answer)),
        askForResult: (callId) => new Promise((answer) => results.set(callId, answer)),
        log,
      });
      idle.keep(id, { conversation, setup });
      await log.flush();
    }

    const ended = execute()
      .catch((error) => recovery.endFailed(id, { status: "failed", reason: messageOf(error) }))
      .finally(() => active.delete(id));
    active.set(id, { stopper, approvals, results, ended });
    return log;
  }

  async function stop(runId: string, end?: RunEnd): Promise<void> {
    const run = active.get(runId);
    run?.stopper.abort(end);
    await run?.ended;
  }

  return {
    stop: (runId) => stop(runId),
    holds: (runId) => active.has(runId) || idle.has(runId),

    async start(request) {
      const project = await projects.require(request.projectId);
      const past = await loadEarlierTurns(store, request);
      const prompt = questionOf(request.prompt, past.history);
      const compiled = await compileSources(project.sources, sandbox);
      const { variant = activeVariant(project) } = request;
      const model = await projects.storeModelSecrets(request.model ?? project.model);
      const setup = await withRecordedMocks(buildSetup({ ...project, model }, variant, compiled), {
        store,
        projectId: request.projectId,
        runId: request.repeats ?? request.parent?.runId,
      });
      await checkCostIsCountable({}, [setup]);
      const apiKey = await keyring.keyFor(setup.model);
      const repeated = await optionsToRepeat(store, request.projectId, request.repeats);
      if (request.isSecondOfTwo) {
        repeated.askBefore = [...(repeated.askBefore ?? []), ...toolsWithExternalAccess(setup)];
      }

      if (closing) throw new InputError("The server is shutting down.");
      if (active.size >= LIMITS.runsAtOnce) {
        throw new InputError(
          `${LIMITS.runsAtOnce} runs are running, which is the limit. Wait for one, or stop one.`,
        );
      }
      const head = { id: newId(), projectId: request.projectId, startedAt: Date.now() };
      const options = {
        ...repeated,
        seed: request.seed ?? project.seed ?? repeated.seed ?? drawSeed(),
      };
      const title = titleOf(request, past, setup);
      const run = { ...head, parent: past.parent, setup, options, prompt, title };
      await launch(run, past, request.prompt, apiKey).flush();
      return { runId: run.id };
    },

    approve: (runId, callId, allowed) =>
      takeWaiting(active.get(runId)?.approvals, callId, "approval")(allowed),

    answer: (runId, callId, reply) =>
      takeWaiting(active.get(runId)?.results, callId, "a result")(reply),

    async close() {
      closing = true;
      await Promise.all([...active.keys()].map((runId) => stop(runId, SHUT_DOWN)));
      idle.close();
    },
  };
}
