import type { ModelFaultKind } from "@/lib/domain/fault";
import type { Json } from "@/lib/domain/json";
import type { CallPart } from "@/lib/domain/message";
import type { StepReply } from "@/lib/domain/model";
import type { Notice } from "@/lib/domain/notice";
import { parseArguments } from "@/lib/schema/parse-arguments";
import { isObject, stringifyJson } from "@/lib/utils/json";
import type { TurnState } from "../turn";

type Damage = Exclude<ModelFaultKind, "model-429">;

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

/** Asks the model, unless an injected fault answers first or damages its calls. */
export async function withModelFaults(
  turn: TurnState,
  ask: () => Promise<StepReply>,
): Promise<StepReply> {
  if (turn.setup.faults.length === 0) return ask();
  if (turn.faultSchedule.pickFault(["model-429"], turn.faultSchedule.placeOfRequest())) {
    const message = "Injected: a rate limit. The model was not asked.";
    return {
      parts: [],
      finish: "error",
      usage: {},
      notices: [{ from: "fault", kind: "model-429", message }],
      error: { kind: "rate-limit", status: 429, message, retryable: true },
    };
  }

  const reply = await ask();
  if (reply.error) return reply;
  const notices = [...reply.notices];
  const parts = reply.parts.map((part) => {
    if (part.type !== "call" || part.rejected !== undefined) return part;
    const toolId = turn.offered.find(({ name }) => name === part.name)?.id ?? part.name;
    const place = turn.faultSchedule.placeOfWrittenCall(toolId);
    for (const [kind, { what, apply }] of Object.entries(DAMAGES)) {
      const damaged = apply(part);
      if (!damaged || !turn.faultSchedule.pickFault([kind as Damage], place, toolId)) continue;
      const message = `Injected: the model called ${part.name}, and ${what}.`;
      const notice: Notice = { from: "fault", kind, message };
      if (turn.options.firstStep) notices.push(notice);
      else turn.damagedCalls.set(part.id, notice);
      return { ...part, restored: undefined, ...damaged };
    }
    return part;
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
