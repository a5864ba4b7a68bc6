import type { CaseTurn } from "@/lib/domain/case";
import type { RunEvent } from "@/lib/domain/event";
import type { Grade } from "@/lib/domain/experiment-results";
import type { Usage } from "@/lib/domain/model";
import { CACHED_ANSWER } from "@/lib/domain/notice";
import { withMocksNoted, withWithheldNoted } from "@/lib/domain/passing";
import { REQUEST_FAULTS } from "@/lib/domain/request-faults";
import type { Run } from "@/lib/domain/run";
import { type Summary, summarize } from "@/lib/trace/summary";
import { sumUsage } from "@/lib/trace/usage";
import { code } from "@/lib/utils/phrases";
import {
  callsThatCount,
  confusionsOf,
  type FirstTryMistake,
  firstMistake,
  isForbidden,
  unrecovered,
} from "./first-try";
import { flawIn, type GradedCall, isCallTo, meets, writtenCalls } from "./graded-calls";
import { comesInOrder, pairUp } from "./pair-up";

export type GradedRun = Pick<Run, "setup" | "options" | "events"> & {
  /** What a log cannot show about a process that the trial started. */
  process?: {
    /** It never put the question to a model, or its provider failed. */
    isOutage?: boolean;
    /** Ids of the tools whose calls were kept from it. */
    withheld?: string[];
  };
};

function wasInjected(events: RunEvent[]): boolean {
  const last = events.findLast(
    (event) =>
      event.type === "step-request" ||
      (event.type === "notice" && REQUEST_FAULTS.includes(event.kind)),
  );
  return last?.type === "notice";
}

/** The provider refused, broke off or never answered. */
function isOutage(events: RunEvent[], { status }: Summary): boolean {
  const step = events.findLast((event) => event.type === "step-end");
  const wasCut = step?.finish === "cancelled" || step?.error?.kind === "run-time-limit";
  return (status === "failed" || wasCut) && !wasInjected(events);
}

/** The calls that succeeded, with the arguments that their handlers got. */
function succeeded({ setup, events }: GradedRun, calls: GradedCall[]): GradedCall[] {
  return calls.flatMap((call) => {
    if (!call.tool || call.end?.outcome !== "ok") return [];
    // A cached result has no attempt of its own, so the attempt that produced the result is used.
    const attempts = events.filter((event) => event.type === "call-attempt");
    const attempt =
      attempts.find(({ callId }) => callId === call.id) ??
      (call.flaw ? attempts.findLast(({ toolId }) => toolId === call.tool?.id) : undefined);
    const input = attempt?.arguments ?? call.input;
    return {
      ...call,
      input,
      flaw: setup.guards.validation.on ? undefined : flawIn(call.tool, input),
    };
  });
}

function wrongAnswer({ answer = [] }: CaseTurn, given: string): FirstTryMistake | undefined {
  const missing = answer.find((text) => !given.toLowerCase().includes(text.toLowerCase()));
  if (missing === undefined) return undefined;
  return { failure: "wrong-answer", reason: `The answer does not say ${code(missing)}.` };
}

/** What is still wrong at the end of the run, after all repairs and retries. */
function lastMistake(
  test: CaseTurn,
  run: GradedRun,
  calls: GradedCall[],
  { status, reason = `The run was ${status}.`, answer }: Summary,
): FirstTryMistake | undefined {
  const good = succeeded(run, calls);
  const missing = test.expect[pairUp(test.expect, good, meets).indexOf(undefined)];
  const failed =
    missing &&
    calls.findLast(({ tool, end }) => tool?.id === missing.tool && end?.outcome !== "ok");
  if (failed) return unrecovered(failed);
  if (missing || status !== "completed") return { failure: "no-recovery", reason };

  const stray = calls.find((call) => test.expect.length === 0 || isForbidden(test, call));
  if (stray) return { failure: "needless-call", reason: `Called ${code(stray.name)} when nudged.` };
  if (test.ordered && !comesInOrder(test.expect, good, meets)) {
    return { failure: "wrong-order", reason: "The calls succeeded out of order." };
  }
  return wrongAnswer(test, answer);
}

/** An expected tool that the shortlist never sent, so that the model could not choose it. */
function shortlistMiss(
  { expect }: CaseTurn,
  events: RunEvent[],
  calls: GradedCall[],
): FirstTryMistake | undefined {
  const steps = events.filter((event) => event.type === "step-start");
  const missed = expect.find(
    ({ tool }) =>
      steps.every(({ shortlist }) => shortlist && !shortlist.toolIds.includes(tool)) &&
      !calls.some((call) => isCallTo(tool, call)),
  );
  return (
    missed && { failure: "shortlist-miss", reason: `The shortlist left out ${code(missed.tool)}.` }
  );
}

function gradeAsRun(test: CaseTurn, run: GradedRun): Grade {
  const { events, setup, options } = run;
  const summary = summarize(events);
  const replies = events.filter((event) => event.type === "step-end");
  const usage: Usage = sumUsage(replies);
  const shortlist = events.find((event) => event.type === "step-start")?.shortlist;
  const cached = events.filter((event) => event.type === "notice" && event.kind === CACHED_ANSWER);
  const measures = {
    steps: replies.length,
    ...(cached.length > 0 && { cached: cached.length }),
    durationMs: events.at(-1)?.at ?? 0,
    ...usage,
    ...(shortlist && { tokensSaved: shortlist.tokensSaved }),
  };
  // The user's own agent goes on after its server has cut a prompt, so there it is only a notice.
  const cut = events
    .filter((event) => event.type === "notice")
    .find(({ kind }) => kind === "context-length");
  if (cut || (run.process ? run.process.isOutage : isOutage(events, summary))) {
    const reason = cut?.message ?? summary.reason;
    return { firstTry: false, recovered: false, outage: true, reason, confusions: [], ...measures };
  }

  const offer = options.offer && new Set(options.offer);
  const offered = setup.tools.filter(({ id }) => offer?.has(id) ?? true);
  const calls = callsThatCount(test, writtenCalls(events, offered));
  const unprompted = calls.filter(({ nudged }) => !nudged);
  let first = shortlistMiss(test, events, calls) ?? firstMistake(test, unprompted);
  const failedAtOnce = replies.length === 1 && !run.process;
  if (summary.status === "failed" && (first?.failure === "no-call" || failedAtOnce)) {
    first = { failure: "no-recovery", reason: summary.reason ?? "" };
  }
  const confusions = confusionsOf(test, unprompted);
  const withheld = options.firstStep ? undefined : run.process?.withheld;
  if (withheld) {
    const missing = test.expect.filter(({ tool }) => !calls.some((call) => isCallTo(tool, call)));
    // Only a sub-agent that never started has these tools, so the model could not call them yet.
    const isOutOfReach = missing.some(({ tool }) => !offered.some(({ id }) => id === tool));
    const wasHidden = setup.edits.some(({ kind }) => kind === "disable");
    const expectsMore = first
      ? first.failure === "no-call" || (isOutOfReach && !wasHidden)
      : (test.answer ?? []).length > 0;
    const firstTry = !first || (first.failure === "no-call" && calls.length > 0);
    const graded = { firstTry, recovered: false, ...first, confusions, ...measures };
    return withWithheldNoted(graded, withheld, expectsMore);
  }
  // Some agents end with a call, and never send its result to the model.
  const endsWithCall =
    summary.status === "completed" && calls.at(-1)?.end?.outcome === "interrupted";
  if (endsWithCall && !options.firstStep) {
    const mistake = first ?? wrongAnswer(test, summary.answer);
    return {
      firstTry: !first,
      recovered: false,
      callsOnly: true,
      ...mistake,
      confusions,
      ...measures,
    };
  }
  // A reply with calls has no answer yet.
  const last = options.firstStep
    ? (first ?? (calls.length === 0 ? wrongAnswer(test, summary.answer) : undefined))
    : lastMistake(test, run, calls, summary);
  return { firstTry: !first, recovered: !last, ...(first ?? last), confusions, ...measures };
}

/** However its calls went, a process that crashed or hung has failed, and the reason says how. */
function withCrashNoted(grade: Grade, { process, events }: GradedRun): Grade {
  const end = events.at(-1);
  if (!process || grade.outage || end?.type !== "run-end" || end.status !== "failed") return grade;
  const mistake = grade.firstTry || grade.failure === "no-recovery" ? undefined : grade;
  const reason = [mistake?.reason, end.reason].filter(Boolean).join(" ");
  return { ...grade, recovered: false, failure: mistake?.failure ?? "no-recovery", reason };
}

export function grade(test: CaseTurn, run: GradedRun): Grade {
  return withMocksNoted(withCrashNoted(gradeAsRun(test, run), run), run.events);
}
