import type { EventOf } from "@/lib/domain/event";
import type { Json } from "@/lib/domain/json";
import { LIMITS } from "@/lib/domain/limits";
import type { CallPart } from "@/lib/domain/message";
import type { Notice } from "@/lib/domain/notice";
import type { Issue, ToolSpec } from "@/lib/domain/tool";
import { inventedParameters, withInvented } from "@/lib/schema/invented-parameters";
import { parseArguments } from "@/lib/schema/parse-arguments";
import { validate } from "@/lib/schema/validate";
import { nestsDeeperThan } from "@/lib/schema/walk";
import { nearestNames } from "@/lib/similarity/nearest-names";
import { isObject, parseJson } from "@/lib/utils/json";
import { errorIn, readsAsError } from "./error-in-result";
import type { PairedCall } from "./turns";

type End = Pick<EventOf<"call-end">, "outcome" | "result" | "issues" | "error">;
type Fault = Pick<End, "outcome" | "issues">;

type Verdict = { arguments?: Json; end: End; notices: Notice[] };

const MAX_ISSUES = 20;
const NO_RESULT = "The transcript holds no result for this call.";
/** Parsing would round such a number, and ids are often this long. */
const LONG_NUMBER = /[:,[]\s*-?\d{16}/;

const NOT_RECORDED: Notice = {
  from: "transcript",
  kind: "not-recorded",
  message: "The transcript leaves out this call's arguments or its result.",
};
const READ_AS_ERROR: Notice = {
  from: "transcript",
  kind: "read-as-error",
  message:
    "The transcript does not mark it as an error. That is a guess from its shape or wording.",
};

function outOfOrderNotice(separatedBy: string): Notice {
  const message = `${separatedBy} stands between this call and its result.`;
  return { from: "transcript", kind: "result-out-of-order", message };
}

function fault(outcome: Fault["outcome"], message: string): Fault {
  return { outcome, issues: [{ path: "", message }] };
}

function structured(content: Json): Json {
  if (typeof content !== "string" || !/^\s*[[{]/.test(content) || LONG_NUMBER.test(content))
    return content;
  const value = parseJson(content) ?? content;
  return nestsDeeperThan(value, LIMITS.nesting) ? content : value;
}

function issuesIn(input: Json, tool: ToolSpec | undefined): Issue[] {
  if (!isObject(input)) return [{ path: "", message: "The arguments must be a JSON object." }];
  if (!tool) return [];
  const { inputSchema } = tool;
  return withInvented(validate(inputSchema, input), inventedParameters(inputSchema, input));
}

function unknownName(name: string, names: string[]): Fault {
  const [nearest] = nearestNames(name, names);
  const hint = nearest ? ` The nearest name is \`${nearest}\`.` : "";
  return fault("unknown-tool", `No tool has this name.${hint}`);
}

/** By name. A tool that was offered but whose schema could not be read has no spec. */
export type Offered = Map<string, ToolSpec | undefined>;

/** Judges a call as the model wrote it, and keeps the result that it really got. */
export function judgeCall(call: PairedCall, part: CallPart, offered: Offered): Verdict {
  const parsed = call.input === undefined ? undefined : parseArguments(part);
  const input = parsed && "value" in parsed ? parsed.value : undefined;

  function faultOfModel(): Fault | undefined {
    if (offered.size > 0 && !offered.has(call.name))
      return unknownName(call.name, [...offered.keys()]);
    // The first sentence says what is wrong; the rest is advice for a model.
    if (parsed && "outcome" in parsed)
      return fault(parsed.outcome, parsed.message.replace(/ Make [^.]+\.$/, ""));
    const issues = input === undefined ? [] : issuesIn(input, offered.get(call.name));
    return issues.length > 0
      ? { outcome: "invalid-arguments", issues: issues.slice(0, MAX_ISSUES) }
      : undefined;
  }

  const mistake = faultOfModel();
  if (!call.result) {
    const result = { error: "interrupted", message: NO_RESULT };
    const error = { message: NO_RESULT, code: "no-result" };
    return {
      arguments: input,
      end: { outcome: "interrupted", ...mistake, result, error },
      notices: [],
    };
  }
  const { content, isError } = call.result;
  const result = structured(content ?? null);
  const failed = isError ?? readsAsError(result, call.name);
  const notices = [
    ...(content === undefined || !parsed ? [NOT_RECORDED] : []),
    ...(failed && !isError && !mistake ? [READ_AS_ERROR] : []),
    ...(call.separatedBy ? [outOfOrderNotice(call.separatedBy)] : []),
  ];
  const error = failed ? errorIn(result) : undefined;
  return {
    arguments: input,
    end: { outcome: failed ? "tool-error" : "ok", ...mistake, result, error },
    notices,
  };
}
