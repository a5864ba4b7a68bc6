import type { EventDraft, EventOf } from "@/lib/domain/event";
import type { CallPart } from "@/lib/domain/message";
import type { StepReply, ToolChoice } from "@/lib/domain/model";
import type { Run } from "@/lib/domain/run";
import { parseArguments } from "@/lib/schema/parse-arguments";
import { newId } from "@/lib/store/ids";
import type { RunWriter } from "@/lib/store/runs/run-writer";
import { describedCallNotice } from "@/lib/trace/described-call";
import { judgeCall } from "@/lib/trace/transcripts/judge-call";
import type { SentConversation } from "@/lib/trace/transcripts/read-request";
import type { CallPiece } from "@/lib/trace/transcripts/transcript";
import { unmatchedResultNotice, unreadNotices } from "@/lib/trace/transcripts/transcript-events";
import { type PairedCall, turnsOf } from "@/lib/trace/transcripts/turns";
import type { CallNotice } from "./middleware";
import type { SentSetup } from "./sent-setup";

export type TurnEnding = Pick<EventOf<"run-end">, "status" | "reason">;

/** A step's reply, and the id that each of its calls had on the wire. */
type CalledReply = { reply: StepReply; callIds: string[] };

/** The results, and the messages that must not stand before them. */
const IN_ORDER = ["result", "user", "system"];
const NO_RESULT = "The agent sent no result for this call.";
/** The tools through which Pydantic AI and smolagents take an agent's answer. */
const ANSWER_TOOL = /^final_(?:result|answer)/;
const TAKEN_AS_ANSWER = {
  from: "transcript",
  kind: "not-recorded",
  message:
    "The agent forced this call and sent no result, so its arguments are taken as the answer.",
} as const;

export type TurnStart = {
  projectId: string;
  openLog: RunWriter["open"];
  setup: SentSetup;
  format: string;
  prompt: string;
  parent?: Run["parent"];
  time: number;
};

/** Writes one turn of an agent as a run. Each `time` is a reading of `performance.now()`. */
export class RecordedTurn {
  readonly id = newId();
  readonly prompt: string;
  private readonly log: ReturnType<RunWriter["open"]>;
  /** Of the latest step. */
  setup: SentSetup;
  private step = 0;
  private toolChoice: ToolChoice = "auto";
  private time: number;
  private openCalls: { part: CallPart; wireId: string }[] = [];

  constructor({ projectId, openLog, setup, format, prompt, parent, time }: TurnStart) {
    this.setup = setup;
    this.time = time;
    this.prompt = prompt;
    const startedAt = Math.round(Date.now() - (performance.now() - time));
    const run = { id: this.id, projectId, startedAt, parent, prompt, options: { seed: 0 } };
    const elapsed = (): number => Math.round((this.time - time) * 10) / 10;
    this.log = openLog({ ...run, setup: setup.setup }, elapsed);
    this.emit({ type: "imported", format, timed: true, toolsInferred: false, recorded: true });
  }

  advanceTo(time: number): void {
    this.time = Math.max(this.time, time);
  }

  emit(draft: EventDraft, time: number = this.time): void {
    this.advanceTo(time);
    this.log.emit(draft);
  }

  /** Returns the step's number. */
  startStep(setup: SentSetup, toolChoice: ToolChoice, time: number): number {
    const step = ++this.step;
    this.toolChoice = toolChoice;
    this.emit({ type: "step-start", step, toolChoice }, time);
    const [before, now] = [this.setup.setup, setup.setup];
    if (before.variant !== now.variant) {
      const message = `From this step on, the requests carry "${now.variant}" in place of "${before.variant}".`;
      this.emit({ type: "notice", step, from: "user", kind: "variant-changed", message });
    } else if (setup.offered !== this.setup.offered) {
      const message = "The model got other tools with this step. Its calls are judged by those.";
      this.emit({ type: "notice", step, from: "transcript", kind: "tools-changed", message });
    }
    this.setup = setup;
    return step;
  }

  /** Ends the step and starts its calls, which stay open until the agent sends their results. */
  endStep({ reply: { notices: _alreadyLogged, ...reply }, callIds }: CalledReply): void {
    const { step } = this;
    const { offered, toolIds } = this.setup;
    this.emit({ type: "step-end", step, ...reply });
    if (reply.error || reply.finish === "cancelled") return;
    const calls = reply.parts.filter((part) => part.type === "call");
    const talk =
      calls.length === 0 &&
      offered.size > 0 &&
      describedCallNotice(reply.parts, [...offered.keys()]);
    if (talk) this.emit({ type: "notice", step, ...talk });
    this.openCalls = calls.map((part, place) => ({ part, wireId: callIds[place] ?? "" }));
    for (const part of calls) {
      const { id: callId, name } = part;
      const parsed = parseArguments(part);
      this.emit({
        type: "call-start",
        callId,
        step,
        name,
        toolId: offered.size === 0 || offered.has(name) ? (toolIds?.get(name) ?? name) : undefined,
        rawArguments: part.arguments,
        arguments: "value" in parsed ? parsed.value : undefined,
      });
    }
  }

  noteOpenCalls(notices: CallNotice[] = []): void {
    for (const { place, notice } of notices) {
      const callId = this.openCalls[place]?.part.id;
      this.emit({ type: "notice", ...(callId ? { callId } : { step: this.step }), ...notice });
    }
  }

  /** Whether the open call is structured output: a forced call whose arguments are the answer. */
  hasAnswerCall(): boolean {
    const [call, another] = this.openCalls;
    if (!call || another || this.toolChoice === "auto" || this.toolChoice === "none") return false;
    return this.setup.offered.size === 1 || ANSWER_TOOL.test(call.part.name);
  }

  /** Reports what is new in a request and could not be read. */
  noteUnread({ problem, newPieces }: SentConversation): void {
    const unread = newPieces.filter((piece) => piece.type === "unread");
    for (const notice of unreadNotices(unread)) this.emit(notice);
    if (!problem) return;
    const message = `The request's messages could not be read. ${problem}`;
    this.emit({ type: "notice", from: "transcript", kind: "unread-content", message });
  }

  /** Ends the open calls with the results in the agent's next request. */
  endCalls(
    { reply, newPieces }: Pick<SentConversation, "reply" | "newPieces">,
    time: number,
    isAnswer = false,
  ): void {
    const open = this.openCalls.splice(0);
    const echoed = reply?.calls ?? [];
    const calls = open.map(({ part, wireId }, place): CallPiece => {
      // Some SDKs replace the provider's ids, or make up their own.
      const same = echoed.find(({ id }) => id && id === wireId) ?? echoed[place];
      return { type: "call", id: same?.id ?? wireId, name: part.name, input: part.arguments };
    });
    const steps = turnsOf([
      ...calls,
      ...newPieces.filter(({ type }) => IN_ORDER.includes(type)),
    ]).flatMap((turn) => turn.steps);
    const paired = steps.flatMap((step) => ("parts" in step ? step.parts : [])) as PairedCall[];
    for (const [place, { part }] of open.entries()) {
      const call = paired[place] as PairedCall;
      if (isAnswer) call.result = { type: "result", id: call.id, content: null };
      const { end, notices } = judgeCall(call, part, this.setup.offered);
      if (isAnswer) notices.push(TAKEN_AS_ANSWER);
      for (const notice of notices) this.emit({ type: "notice", callId: part.id, ...notice }, time);
      const missing = !call.result && {
        result: { error: "interrupted", message: NO_RESULT },
        error: { code: "no-result", message: NO_RESULT },
      };
      this.emit({ type: "call-end", callId: part.id, ...end, ...missing }, time);
    }
    for (const step of steps) if (!("parts" in step)) this.emit(unmatchedResultNotice(step), time);
  }

  /** Returns where a follow-up goes on from. */
  end(ending: TurnEnding): NonNullable<Run["parent"]> {
    const isAnswer = ending.status === "completed" && this.hasAnswerCall();
    if (this.openCalls.length > 0) this.endCalls({ newPieces: [] }, this.time, isAnswer);
    this.emit({ type: "run-end", ...ending });
    return { runId: this.id, seq: this.log.lastSeq() };
  }

  /** Resolves once all that this process has written is stored. */
  flush(): Promise<void> {
    return this.log.flush();
  }
}
