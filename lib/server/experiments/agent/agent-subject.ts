import type { RunEnd } from "@/lib/agent/turn";
import { isEditOf } from "@/lib/domain/edited-tool";
import type { EventDraft } from "@/lib/domain/event";
import type { Budget } from "@/lib/domain/experiment";
import type { RunSetup } from "@/lib/domain/run";
import type { ToolSpec } from "@/lib/domain/tool";
import { checkCostIsCountable } from "@/lib/experiments/budget/call-cost";
import { agentMayRun } from "@/lib/experiments/trials/agent-limits";
import { editsOverAgent, findEdit } from "@/lib/schema/apply-variant";
import { wordsOf } from "@/lib/similarity/words";
import { newId } from "@/lib/store/ids";
import type { NewRun, StoredLog } from "@/lib/store/runs/run-writer";
import { code, listed, plural } from "@/lib/utils/phrases";
import { createEditor } from "../../live/editor";
import type { Recorder } from "../../recorder/recorder";
import type { Subject, SubjectInput } from "../subject";
import { type AgentExit, runAgent } from "./agent-process";
import { type AgentRun, gradedRuns, joinRuns } from "./join-runs";
import { createRequestGate, type GateOptions, type SentRequest } from "./request-gate";
import type { WatchedAgent } from "./watched-agent";

type AgentParts = {
  recorder: Pick<Recorder, "open">;
  agent: WatchedAgent;
  allowWrites: boolean;
  budget: Budget;
};

/** How a trial ended. */
type Ending = RunEnd & {
  /** The trial says nothing about the model. */
  isOutage?: boolean;
};

const STOPPED: RunEnd = { status: "cancelled", reason: "Stopped." };
const HOW_IT_GETS_THE_QUESTION =
  "It must read the question from WHETSTONE_PROMPT or standard input.";

export const NO_MODEL_CALL_HINT =
  "Its SDK must take its base URL from OPENAI_BASE_URL, ANTHROPIC_BASE_URL or GOOGLE_GEMINI_BASE_URL.";

export const UNREAD_REQUEST =
  "The agent's request to its model cannot be read, so it was not sent: its calls could not have been checked. Whetstone reads Chat Completions, Responses, Anthropic Messages and Gemini's generateContent, as JSON of up to 64 MB.";

const outage = (reason: string): Ending => ({ status: "failed", reason, isOutage: true });

/** An agent may wrap or clean the question, so half of its words are enough. */
function holdsQuestion({ conversation }: SentRequest, prompt: string): boolean {
  const sent = wordsOf(conversation.question ?? "").join(" ");
  const words = wordsOf(prompt);
  const found = words.filter((word) => sent.includes(word));
  return conversation.system.includes(prompt) || 2 * found.length >= words.length;
}

/** Without one of its edits, an arm would be compared as if it had been tested. */
function editProblemIn(
  { request, setup }: SentRequest,
  { edits, tools }: RunSetup,
): string | undefined {
  const sent = new Set(setup.tools.map(({ id }) => id));
  const expected = edits.filter((edit) => isEditOf(edit, sent));
  const applied = setup.edits.filter((edit) => isEditOf(edit, sent));
  // A sub-agent has a prompt of its own, and offers other tools than those of the arm.
  const lacksPrompt =
    findEdit(edits, "system") &&
    !findEdit(setup.edits, "system") &&
    sent.size > 0 &&
    tools.every(({ id }) => sent.has(id));
  if (applied.length >= expected.length && !lacksPrompt) return undefined;
  const notices = request.notices.filter(({ kind }) => kind === "edit-not-applied");
  return notices.map(({ message }) => message).join(" ");
}

/** What the recorder logs as a call that got no result is here a call that the agent never saw. */
function asWithheld(draft: EventDraft, toolIds: string[]): EventDraft {
  if (draft.type !== "call-end" || draft.error?.code !== "no-result") return draft;
  const message = `The trial ended here, because a call to ${listed(toolIds.map(code))} was kept from the agent.`;
  const result = { error: "withheld", message };
  return { ...draft, outcome: "cancelled", result, error: { code: "withheld", message } };
}

function mayRunIn({ setup, options }: SubjectInput, allowWrites: boolean): GateOptions["mayRun"] {
  const plan = { allowWrites, firstStep: options.firstStep };
  if ([undefined, ...setup.tools].every((tool) => agentMayRun(tool, plan))) return undefined;
  return (toolId) =>
    agentMayRun(
      setup.tools.find(({ id }) => id === toolId),
      plan,
    );
}

/** For an agent that ended by itself, or hung. */
function endingOf({ problem, stderr }: AgentExit, runs: AgentRun[]): Ending {
  const said = (...sentences: (string | undefined)[]): string =>
    [...sentences, stderr].filter(Boolean).join(" ");
  const replies = joinRuns(runs, 0).filter((event) => event.type === "step-end");
  const last = replies.at(-1);
  if (!last) return outage(said("The agent never called a model.", problem ?? NO_MODEL_CALL_HINT));
  if (last.error) return outage(said(`The provider failed: ${last.error.message}`, problem));
  return problem ? { status: "failed", reason: said(problem) } : { status: "completed" };
}

/** Makes a run for a trial in which the recorder saw none, so that the trial can be opened. */
async function storeEmptyRun(input: SubjectInput, ending: RunEnd): Promise<string> {
  const { projectId, setup, options, test } = input;
  const { prompt } = test;
  const id = newId();
  const log = input.openLog({ id, projectId, startedAt: Date.now(), setup, options, prompt });
  log.emit({ type: "user-message", text: prompt, by: "user" });
  log.emit({ type: "run-end", ...ending });
  await log.flush();
  return id;
}

/** The user's own agent. Each trial starts its command, and the arm's edits are laid over its requests. */
export function agentSubject(parts: AgentParts): Subject {
  return async function* (input) {
    const { setup, options, test } = input;
    const stopper = new AbortController();
    const signal = AbortSignal.any([input.signal, stopper.signal]);
    const end = (ending: Ending): undefined => void stopper.abort(ending);
    const runs: AgentRun[] = [];
    const offered = new Map<string, ToolSpec>();
    const mostRequests = setup.guards.limits.steps;
    let requests = 0;
    /** The trial's latency starts here, without the time that the process takes to start. */
    let firstRequestAt = 0;
    let hasSentQuestion = false;
    let withheld: string[] | undefined;

    const gate = createRequestGate({
      meter: input.meter,
      settings: setup.model,
      signal,
      mayRun: mayRunIn(input, parts.allowWrites),
      async onRequest(sent) {
        firstRequestAt ||= Date.now();
        hasSentQuestion ||= holdsQuestion(sent, test.prompt);
        for (const tool of sent.setup.tools) offered.set(tool.id, tool);
        if (++requests > mostRequests) {
          const reason = `The agent was stopped at the limit of ${plural(mostRequests, "model call")}.`;
          end({ status: "limit", reason });
        }
        const misfit = editProblemIn(sent, setup);
        if (misfit) end(outage(misfit));
        await checkCostIsCountable(parts.budget, [sent.request]);
      },
      onWithheld(toolIds) {
        withheld = [...new Set(toolIds)];
        end({ status: "completed" });
      },
      onError: (reason) => end(outage(reason)),
    });

    function openLog(head: NewRun, now?: () => number): StoredLog {
      const log = input.openLog(head, now);
      runs.push({ head, events: log.events });
      return { ...log, emit: (draft) => log.emit(withheld ? asWithheld(draft, withheld) : draft) };
    }

    const edits = editsOverAgent(setup, setup.edits);
    const editor = createEditor({ variant: setup.variant, edits });
    const middlewares = {
      agentSide: [editor.middleware, gate],
      onUnreadRequest: () => end(outage(UNREAD_REQUEST)),
    };
    const exit = await runAgent({ ...parts, prompt: test.prompt, middlewares, openLog, signal });
    const stoppedAs: Ending | undefined = signal.aborted
      ? signal.reason instanceof Error
        ? STOPPED
        : signal.reason
      : undefined;
    stopper.abort();
    const crash = exit.problem && `${exit.problem} ${exit.stderr}`.trim();
    await exit.session.close(
      stoppedAs
        ? { status: stoppedAs.status, reason: stoppedAs.reason }
        : { status: crash ? "failed" : "completed", reason: crash },
    );

    let ending = stoppedAs ?? endingOf(exit, runs);
    if (!hasSentQuestion && requests > 0 && !input.signal.aborted && !ending.isOutage) {
      ending = outage(`The agent asked its model something else. ${HOW_IT_GETS_THE_QUESTION}`);
    }
    const { status, reason, isOutage } = ending;
    const graded = gradedRuns(test, runs);
    const events = joinRuns(graded, firstRequestAt);
    events.push({
      type: "run-end",
      status,
      reason,
      seq: events.length,
      at: events.at(-1)?.at ?? 0,
    });
    yield {
      runId: graded[0]?.head.id ?? (await storeEmptyRun(input, { status, reason })),
      // The agent has no guards of ours, and its calls are judged by the schemas that it sent.
      setup: { ...(graded[0]?.head.setup ?? setup), tools: [...offered.values()] },
      options: { seed: options.seed, firstStep: options.firstStep },
      events,
      process: { isOutage, withheld },
    };
  };
}
