import { wholeSystemOf } from "@/lib/domain/mcp-instructions";
import type { Message } from "@/lib/domain/message";
import type { StepReply, StepRequest, ToolChoice } from "@/lib/domain/model";
import { describeSilence } from "@/lib/trace/silence";
import { sleep } from "./clock";
import { withModelFaults } from "./faults/model-faults";
import { planRetry } from "./guards/plan-retry";
import { ignoredChoice, toolChoiceFor } from "./guards/tool-choice";
import { noteGuard, type TurnState } from "./turn";

const STOPPED: StepReply = { parts: [], finish: "cancelled", usage: {}, notices: [] };

/** Gets one reply from the model, and retries the request after a transient error. */
export async function takeStep(
  turn: TurnState,
  step: number,
  messages: Message[],
): Promise<StepReply> {
  const { log, scope } = turn;
  const toolChoice = toolChoiceFor(turn, step);
  const choice = turn.shortlist && (await scope.race(turn.shortlist.choose(messages, toolChoice)));
  if (choice && "outcome" in choice) return STOPPED;
  log.emit({ type: "step-start", step, toolChoice, shortlist: choice?.report });
  let lastOutputAt = turn.clock.now();

  const end = (reply: StepReply): StepReply =>
    scope.failure()
      ? endHaltedStep(turn, step, reply, turn.clock.now() - lastOutputAt)
      : endStep(turn, step, toolChoice, reply);

  for (let attempt = 1; ; attempt++) {
    const reply = await withModelFaults(turn, () =>
      turn.model.step({
        system: wholeSystemOf(turn.setup),
        messages: [...messages],
        tools: choice?.tools ?? turn.offered,
        toolChoice,
        repeats: repeatedPart(turn),
        signal: scope.signal,
        onRequest: (body) => log.emit({ type: "step-request", step, body }),
        onDelta(delta) {
          lastOutputAt = turn.clock.now();
          log.emit({ type: "step-delta", step, ...delta });
        },
      }),
    );
    turn.spent.costUsd += reply.usage.costUsd ?? 0;
    for (const notice of reply.notices) log.emit({ type: "notice", step, ...notice });

    const { error } = reply;
    const waitMs =
      error?.retryable && !scope.failure()
        ? planRetry(turn, { step }, turn.guards.modelRetry, attempt, error.retryAfterMs)
        : undefined;
    if (!error || waitMs === undefined) return end(reply);

    log.emit({ type: "step-retry", step, error, waitMs });
    await sleep(turn.clock, waitMs, scope.signal);
    if (scope.failure()) return end({ ...reply, parts: [] });
  }
}

/** A trial that ends at its first reply shares its tools with other trials, unless they were picked for it. */
function repeatedPart({ options, setup, offered, shortlist }: TurnState): StepRequest["repeats"] {
  if (offered.length === 0) return undefined;
  if (!options.firstStep) return "conversation";
  const arePicked =
    shortlist ||
    (options.offer ?? setup.tools).length < setup.tools.length ||
    offered.some(({ place }) => place.sourceId === "case");
  return arePicked ? undefined : "tools";
}

/** Ends a step during which the run was stopped or ran out of time. */
function endHaltedStep(
  turn: TurnState,
  step: number,
  reply: StepReply,
  silentMs: number,
): StepReply {
  const { parts, usage } = reply;
  if (turn.end?.status !== "limit") {
    turn.log.emit({ type: "step-end", step, parts, finish: "cancelled", usage });
    return reply;
  }
  const message = `${turn.end.reason} ${describeSilence(silentMs) ?? "The model had not finished its reply."}`;
  turn.end = { ...turn.end, reason: message };
  const error = { kind: "run-time-limit", message, retryable: false } as const;
  turn.log.emit({ type: "step-end", step, parts, finish: "error", usage, error });
  return reply;
}

function endStep(
  turn: TurnState,
  step: number,
  toolChoice: ToolChoice,
  reply: StepReply,
): StepReply {
  const { notices: _alreadyLogged, ...fields } = reply;
  const { parts, finish, error } = reply;
  turn.log.emit({ type: "step-end", step, ...fields });
  if (finish === "length") {
    noteGuard(turn, { step }, "length", "The reply hit the output cap and was cut off.");
  } else if (finish === "content-filter") {
    noteGuard(turn, { step }, "content-filter", "The provider's content filter ended the reply.");
  }
  const ignored = !error && ignoredChoice(turn, toolChoice, parts);
  if (ignored) noteGuard(turn, { step }, "tool-choice-ignored", ignored);
  return reply;
}
