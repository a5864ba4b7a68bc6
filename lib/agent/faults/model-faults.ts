import type { ModelFaultKind } from "@/lib/domain/fault";
import type { Json } from "@/lib/domain/json";
import type { CallPart } from "@/lib/domain/message";
import type { ModelError, StepReply } from "@/lib/domain/model";
import type { Notice } from "@/lib/domain/notice";
import { parseArguments } from "@/lib/schema/parse-arguments";
import { isObject, stringifyJson } from "@/lib/utils/json";
import type { TurnState } from "../turn";
import type { FaultSchedule } from "./fault-schedule";

/** The faults that make a whole request fail. */
const REQUEST_ERRORS = {
  "model-429": {
    kind: "rate-limit",
    status: 429,
    message: "Injected: a rate limit. The model was not asked.",
  },
  "model-500": {
    kind: "server",
    status: 500,
    message: "Injected: a server error. The model was not asked.",
  },
  "cut-stream": {
    kind: "interrupted",
    message: "Injected: the model was asked, and the connection broke during its reply.",
  },
} satisfies Partial<Record<ModelFaultKind, Partial<ModelError>>>;

type RequestFault = keyof typeof REQUEST_ERRORS;
type Damage = Exclude<ModelFaultKind, RequestFault>;

/** Each gives the damaged fields of a call, or `undefined` if that fault cannot apply to the call. */
const DAMAGES: Record<
  Damage,
  { what: string; apply: (call: CallPart) => Partial<CallPart> | undefined }
> = {
  "broken-json": {
    what: "its JSON was broken",
    apply: (call) => ({ arguments: `${call.arguments.trim().slice(0, -1) || "{"},}` }),
  },
  "truncated-json": {
    what: "its arguments were cut off",
    apply: (call) => ({
      arguments: call.arguments.slice(0, Math.ceil(call.arguments.length / 2)),
      truncated: true,
    }),
  },
  "wrong-types": { what: "an argument was given the wrong type", apply: withWrongType },
  "invented-name": {
    what: "its name was changed to one that does not exist",
    apply: (call) => ({ name: `${call.name}_tool`, wireName: undefined }),
  },
};

/** The error that is injected into the model's next request. With a `status`, the model is not asked. */
export function pickRequestFault(
  schedule: FaultSchedule,
): { error: ModelError; notice: Notice } | undefined {
  const kinds = Object.keys(REQUEST_ERRORS) as RequestFault[];
  const fault = schedule.pickFault(kinds, schedule.placeOfRequest());
  if (!fault) return undefined;
  const error = { ...REQUEST_ERRORS[fault.kind as RequestFault], retryable: true };
  return { error, notice: { from: "fault", kind: fault.kind, message: error.message } };
}

/** The damage that is injected into a call which the model has written. */
export function pickCallDamage(
  schedule: FaultSchedule,
  call: CallPart,
  toolId: string,
): { damaged: Partial<CallPart>; notice: Notice } | undefined {
  const place = schedule.placeOfWrittenCall(toolId);
  for (const [kind, { what, apply }] of Object.entries(DAMAGES)) {
    const damaged = apply(call);
    if (!damaged || !schedule.pickFault([kind as Damage], place, toolId)) continue;
    const message = `Injected: the model called ${call.name}, and ${what}.`;
    return { damaged, notice: { from: "fault", kind, message } };
  }
  return undefined;
}

/** Asks the model, unless an injected fault answers first or damages its reply. */
export async function withModelFaults(
  turn: TurnState,
  ask: () => Promise<StepReply>,
): Promise<StepReply> {
  if (turn.setup.faults.length === 0) return ask();
  const failure = pickRequestFault(turn.faultSchedule);
  const reply: StepReply = failure?.error.status
    ? { parts: [], finish: "error", usage: {}, notices: [] }
    : await ask();
  if (reply.error) return reply;
  const notices = [...reply.notices];
  if (failure && reply.finish !== "cancelled") {
    notices.push(failure.notice);
    return { ...reply, parts: [], finish: "error", notices, error: failure.error };
  }

  const parts = reply.parts.map((part) => {
    if (part.type !== "call" || part.rejected !== undefined) return part;
    const toolId = turn.offered.find(({ name }) => name === part.name)?.id ?? part.name;
    const damage = pickCallDamage(turn.faultSchedule, part, toolId);
    if (!damage) return part;
    if (turn.options.firstStep) notices.push(damage.notice);
    else turn.damagedCalls.set(part.id, damage.notice);
    return { ...part, restored: undefined, ...damage.damaged };
  });
  return { ...reply, parts, notices };
}

/**
 * Imitates a common mistake of models: a number, boolean or list comes as text, and text comes wrapped
 * in an object.
 */
function withWrongType(call: CallPart): Partial<CallPart> | undefined {
  const parsed = parseArguments(call);
  const input = "value" in parsed ? (call.restored ?? parsed.value) : undefined;
  const [first] = isObject(input) ? Object.entries(input) : [];
  if (!first || !isObject(input)) return undefined;
  const [name, value] = first;
  const wrong: Json = typeof value === "string" ? { value } : stringifyJson(value);
  return { arguments: stringifyJson({ ...input, [name]: wrong }) };
}
