import { LRUCache } from "lru-cache";
import { LIMITS } from "@/lib/domain/limits";
import type { Delta, ModelError, StepReply } from "@/lib/domain/model";
import type { Run, RunSetup } from "@/lib/domain/run";
import { createCallIdGenerator } from "@/lib/models/call-ids";
import type { WireFormat } from "@/lib/models/providers";
import { textOf } from "@/lib/trace/summary";
import { readConversation, type SentConversation } from "@/lib/trace/transcripts/read-request";
import {
  contentOf,
  createReplyIndex,
  type ReplyMarks,
  shortHash,
} from "@/lib/trace/transcripts/reply-index";
import { type RequestKeys, withoutKeys } from "./hide-keys";
import type { ModelRequest } from "./middleware";
import { RecordedTurn, type TurnEnding, type TurnStart } from "./recorded-turn";
import { createSetupReader, type SentSetup } from "./sent-setup";
import { readToolChoice } from "./sent-tool-choice";
import { withSharedTools } from "./shared-tools";

/** How long a failed request waits for a retry, in addition to the wait that the provider asked for. */
const RETRY_WAIT_MS = 10_000;
/** A request that the agent dropped has either timed out, and comes again soon, or was cancelled. */
const DROPPED_RETRY_WAIT_MS = 3_000;

const FORMAT_LABELS: Record<WireFormat, string> = {
  chat: "Chat Completions",
  responses: "Responses",
  anthropic: "Anthropic Messages",
  gemini: "Gemini",
};

const NO_REPLY: StepReply = { parts: [], finish: "cancelled", usage: {}, notices: [] };
const DROPPED: ModelError = {
  kind: "interrupted",
  message: "The agent closed the connection before the reply had ended.",
  retryable: true,
};
const NEVER_RETURNED: TurnEnding = {
  status: "interrupted",
  reason: "The agent did not send the results of its last calls to the model.",
};
const STOPPED: TurnEnding = {
  status: "interrupted",
  reason: "The recording ended before this turn did.",
};

/** A reply, with the ids by which later requests may refer to it. */
export type ReadReply = { reply: StepReply; callIds: string[]; otherIds: string[] };

/** A request that has joined its turn, and waits for its reply. */
export type OpenStep = {
  request: ModelRequest;
  keys: RequestKeys;
  /** Makes a call's id unique in the conversation. */
  uniqueId: (wanted: string) => string;
  addDelta: (delta: Delta, time: number) => void;
  end: (read: ReadReply | undefined, how: { time: number; isCancelled: boolean }) => void;
};

type Sent = { request: ModelRequest; original?: ModelRequest; keys: RequestKeys };

export type Stitcher = {
  begin: (sent: Sent, time: number) => OpenStep;
  /** Ends every open turn, and resolves once they are stored. */
  close: (ending?: TurnEnding) => Promise<void>;
};

type Attempt = { turn: RecordedTurn; step: number; uniqueId: OpenStep["uniqueId"] };

/** A reply that a request may go on from. Its turn waits for results, or has ended at `parent`. */
type KnownReply = Pick<Attempt, "uniqueId"> & {
  marks: ReplyMarks;
  turn?: RecordedTurn;
  parent?: Run["parent"];
  isContinued?: boolean;
};

type FailedAttempt = Attempt & { error: ModelError; time: number };

type StitcherOptions = Pick<TurnStart, "projectId" | "openLog"> & {
  /** Gets the setup of each request as the agent itself sent it, and whether some turn was waiting for the agent. */
  onSetup?: (setup: RunSetup, isDuringTurn: boolean) => void;
};

/** Joins an agent's requests into turns and conversations, one request at a time. */
export function createStitcher({ projectId, openLog, onSetup }: StitcherOptions): Stitcher {
  const readSetup = createSetupReader();
  const index = createReplyIndex<KnownReply>();
  const endedReplies = new Set<KnownReply>();
  /** By the request that would repeat them. */
  const failed = new Map<string, FailedAttempt[]>();
  const inFlight = new Set<Attempt>();
  /** For each turn that waits for the agent: how it ends if the agent does not return. */
  const waiting = new LRUCache<RecordedTurn, (ending?: TurnEnding) => void>({
    maxSize: LIMITS.waitingTurns,
    sizeCalculation: () => 1,
    ttl: LIMITS.agentSilenceMs,
    ttlAutopurge: true,
    disposeAfter: (giveUp, _turn, cause) => cause !== "delete" && giveUp(),
  });
  let latestTurn: RecordedTurn | undefined;

  function takeFailed(key: string, which?: FailedAttempt): FailedAttempt | undefined {
    const attempts = failed.get(key) ?? [];
    const [attempt] = attempts.splice(which ? attempts.indexOf(which) : 0, 1);
    if (attempts.length === 0) failed.delete(key);
    return attempt;
  }

  function retry(key: string, time: number): Attempt | undefined {
    const attempt = takeFailed(key);
    if (!attempt) return undefined;
    const { turn, step, error, uniqueId } = attempt;
    waiting.delete(turn);
    turn.emit({ type: "step-retry", step, error, waitMs: Math.round(time - attempt.time) });
    return { turn, step, uniqueId };
  }

  function join(
    sent: SentConversation,
    setup: SentSetup,
    request: ModelRequest,
    time: number,
  ): Attempt {
    const known = index.find(sent, setup.key);
    const toolChoice = readToolChoice(request.body, setup.toolIds);
    let { question } = sent;
    let parent = known?.parent;
    if (known) known.isContinued = true;
    if (known?.turn) {
      const { turn, uniqueId } = known;
      index.remove(known);
      waiting.delete(turn);
      turn.noteOpenCalls(request.resultNotices);
      // After an answer, text in the same message as the result is the user's next question.
      const hasAnswered = turn.hasAnswerCall();
      turn.endCalls(sent, time, hasAnswered && sent.results.length === 0);
      if (hasAnswered) question ??= sent.besideResults;
      else if (sent.besideResults)
        turn.emit({ type: "user-message", text: sent.besideResults, by: "agent" }, time);
      if (question === undefined) {
        turn.noteUnread(sent);
        return { turn, uniqueId, step: turn.startStep(setup, toolChoice, time) };
      }
      parent = turn.end({ status: "completed" });
    }
    const prompt = question ?? sent.questionBeforeReply ?? "";
    const format = FORMAT_LABELS[request.format];
    const turn = new RecordedTurn({ projectId, openLog, setup, format, prompt, parent, time });
    const messages = known ? [] : sent.earlierMessages();
    if (messages.length > 0) turn.emit({ type: "history", messages });
    if (question !== undefined) turn.emit({ type: "user-message", text: question, by: "user" });
    turn.noteUnread(sent);
    latestTurn = turn;
    const uniqueId = known?.uniqueId ?? createCallIdGenerator(messages);
    return { turn, uniqueId, step: turn.startStep(setup, toolChoice, time) };
  }

  /** The step stays open for a while, since an SDK sends the same request again by itself. */
  function fail(key: string, attempt: FailedAttempt, reply: StepReply): void {
    const { turn, error } = attempt;
    function giveUp(): void {
      const isCancelled = error === DROPPED;
      const ended = isCancelled ? { ...reply, finish: NO_REPLY.finish, error: undefined } : reply;
      turn.endStep({ reply: ended, callIds: [] });
      turn.end({ status: isCancelled ? "cancelled" : "failed", reason: error.message });
    }
    // SDKs retry every 429, even one that says that the quota is used up.
    if (!error.retryable && error.status !== 429) {
      giveUp();
      return;
    }
    failed.set(key, [...(failed.get(key) ?? []), attempt]);
    const askedMs = Math.min(error.retryAfterMs ?? 0, LIMITS.agentSilenceMs);
    const ttl = error === DROPPED ? DROPPED_RETRY_WAIT_MS : RETRY_WAIT_MS + askedMs;
    waiting.set(turn, () => takeFailed(key, attempt) && giveUp(), { ttl });
  }

  function remember({ turn, uniqueId }: Attempt, read: ReadReply, sent: SentConversation): void {
    const { parts } = read.reply;
    const calls = parts
      .filter((part) => part.type === "call")
      .map(({ name, arguments: input }, place) => ({ id: read.callIds[place] ?? "", name, input }));
    const marks = {
      ...contentOf({ text: textOf(parts, "text"), calls }),
      historyHash: sent.hash,
      questionHash: shortHash(turn.prompt),
      setupKey: turn.setup.key,
      references: [...read.otherIds, ...(sent.conversationId ? [sent.conversationId] : [])],
    };
    const known: KnownReply = { marks, uniqueId };
    index.add(known);
    if (calls.length > 0) {
      known.turn = turn;
      waiting.set(turn, giveUpOn(known, turn));
      return;
    }
    known.parent = turn.end({ status: "completed" });
    endedReplies.add(known);
    for (const oldest of endedReplies) {
      if (endedReplies.size <= LIMITS.rememberedTurns) break;
      endedReplies.delete(oldest);
      index.remove(oldest);
    }
  }

  /** Made outside `remember`, so that a waiting turn does not keep its request in memory. */
  function giveUpOn(known: KnownReply, turn: RecordedTurn): (ending?: TurnEnding) => void {
    return (ending) => {
      index.remove(known);
      turn.end(ending ?? (turn.hasAnswerCall() ? { status: "completed" } : NEVER_RETURNED));
    };
  }

  return {
    begin({ request, original = request, keys }, time) {
      const body = withSharedTools(withoutKeys(request.body, keys));
      const sent = readConversation(body);
      const setup = readSetup(request, sent);
      onSetup?.(
        original === request
          ? setup.setup
          : readSetup(original, readConversation(withoutKeys(original.body, keys))).setup,
        waiting.size > 0,
      );
      const key = setup.key + sent.hash;
      const attempt = retry(key, time) ?? join(sent, setup, request, time);
      const { turn, step, uniqueId } = attempt;
      turn.emit({ type: "step-request", step, body }, time);
      inFlight.add(attempt);

      return {
        request,
        keys,
        uniqueId,
        addDelta: (delta, at) => turn.emit({ type: "step-delta", step, ...delta }, at),
        end(read = { reply: NO_REPLY, callIds: [], otherIds: [] }, { time: at, isCancelled }) {
          if (!inFlight.delete(attempt)) return;
          const { reply } = read;
          const error = reply === NO_REPLY || (isCancelled && reply.error) ? DROPPED : reply.error;
          turn.advanceTo(at);
          for (const notice of error === DROPPED ? request.notices : reply.notices) {
            turn.emit({ type: "notice", step, ...notice });
          }
          if (error) return fail(key, { ...attempt, error, time: at }, reply);
          turn.endStep(read);
          turn.noteOpenCalls(request.callNotices);
          remember(attempt, read, sent);
        },
      };
    },

    async close(ending) {
      const giveUps = [...waiting.entries()];
      for (const [turn, giveUp] of giveUps) {
        waiting.delete(turn);
        giveUp(ending);
      }
      waiting.purgeStale();
      for (const { turn } of inFlight) {
        turn.endStep({ reply: NO_REPLY, callIds: [] });
        turn.end(ending ?? STOPPED);
      }
      inFlight.clear();
      // A run that could not be stored is ended by recovery.
      await latestTurn?.flush().catch(() => {});
    },
  };
}
