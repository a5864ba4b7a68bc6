import type { Json, JsonObject } from "@/lib/domain/json";
import type { HandlerError } from "@/lib/domain/toolbox";
import { asText, fromText, isNumeric, isObject, textAt, valueAt } from "@/lib/utils/json";
import { isEmptyResult } from "../empty-result";
import { isNameOfReadingTool } from "../reading-tool";
import { unwrapText } from "./formats/content";

const OPENING = 300;
const MAX_MESSAGE_LENGTH = 2_000;

/** How the error messages of programs begin. Text that is only about errors begins differently. */
const FAILURE_PREFIXES = [
  /^\W{0,3}(?:(?:tool|mcp|api|http|server|internal|uncaught|unexpected|validation|execution)[ _]){0,2}(?:error|exception|fatal|failed|failure)\s*(?:$|[:!\]>(]|[-–]\s|-?\d{3,5}\b(?![ .]?\w))/i,
  /^(?:[\w$]+\.)*[A-Z]\w*(?:Error|Exception)(?:$|[:(])/,
  /^error (?:while|when|during|from|occurred|(?!handling|logging|reporting|tracking)\w+ing)\b/i,
  /^(?:an? (?:\w+ )?(?:error|exception) (?:has )?occurred|failed to |traceback \(most recent|<tool_use_error>)/i,
  /^(?:the )?(?:tool|function|request|command|call)\b[^.\n]{0,60}(?<!not )\b(?:failed|timed out)\b/i,
  /^(?:HTTP[/\d.]* [45]\d\d\b|[45]\d\d:? (?:bad|unauth|forbidden|not found|too many|internal|service|gateway|client|server))/i,
  /^(?:rate limit(?:ed| exceeded| reached)|too many requests|permission denied|connection (?:refused|reset)|E(?:CONN|TIMEDOUT|NOENT|ACCES))/i,
  /^\d+ validation errors? for |^[❌⛔🚫]|^\{'(?:error': ['{]|success': False)/u,
  /^(?:#+ )?(?:\w+ ){1,3}failed(?::\s*[a-z]|\n\s*error)/i,
  /^(?:Exit code:?|(?:.+\n){0,3}Process exited with code) -?[1-9]/,
];
/** How a person words a failure. Only the first sentence of a short result is tested, since documents say such things too. */
const FAILURE_SENTENCES = [
  /^(?:(?:sorry|oops|unfortunately)\W+)?(?:(?:I|we)(?:'m| am| are| was| were)? )?(?:unable to|not able to|could ?n[o']t|can(?:no|'| no)t|failed (?:in|with)|something went wrong)\b/i,
  /^(?:invalid|unknown|unsupported|unrecogni[sz]ed|unexpected|missing|insufficient|not enough|malformed|no such) \w/i,
  /^(?:unauthori[sz]ed|unauthenticated|forbidden|bad (?:request|gateway)|internal (?:server )?error|(?:gateway )?time(?:d )?out|aborted)(?:$|\s*[:(]| after| while| waiting)/i,
  /^(?:[^\s:]+ ){0,6}(?:not found|not (?:allowed|permitted|authori[sz]ed)|(?:does not|doesn't) exist|already exists|could not be \w+|(?:is|are) (?:required|invalid|not valid)|failed|unsuccessful|timed out|denied|declined|(?:quota|limit) exceeded|service (?:is )?(?:\w+ )?unavailable)(?:$|\s*[:(,;–-]| (?:for|in|with|after|because|due|by|or|at|on)\b)/i,
  /^(?:[a-z]+ ){1,3}(?:error|failure):\s*\D/i,
  /^you (?:do not|don't) have (?:permission|access)/i,
];
/** Counts, denials and statistics: "12 passed, 0 failed", "Nothing failed", "Missing values: 3". */
const NO_FAILURE =
  /^(?:no(?! such)|none|nothing|\d+) |\b(?:0|not|never) failed|^[a-z ]+s: \d+$|\bsuccess/i;
const STATE_KEYS = ["status", "state", "result", "outcome"];
const FAILED = /^(?:fail(?:ed|ure)?|not.found|unauthori[sz]ed|forbidden|timeout)$/i;
/** For a tool that reads, these describe the thing that it read. */
const FAILED_OR_REFUSED = new RegExp(`${FAILED.source}|^(?:declined|denied)$`, "i");
const ERROR_KEY = /^(?:err(?:or)?_?(?:message|msg|code|type|description)?|exception)$/i;
const EXPLANATION_KEYS = [
  "message",
  "msg",
  "detail",
  "reason",
  "title",
  "body",
  "content",
  "result",
];
const MESSAGE_KEYS = ["message", "error", "error_message", "errorMessage", "detail", "output"];
const STATUS_IN_TEXT = /(?:^|\b(?:HTTP|status|code|error)\W{1,3})([45]\d\d)\b/i;
/** A record of a failed job or payment has a status too, but the tool that read it did not fail. */
const RECORD_KEY = /^id$|_id$|[a-z]Id$/;

function statusOf(value: Json): number | undefined {
  if (typeof value === "string")
    return Number(value.slice(0, OPENING).match(STATUS_IN_TEXT)?.[1]) || undefined;
  return [valueAt(value, "error"), value]
    .flatMap((holder) =>
      ["status", "statusCode", "status_code", "code"].map((key) => valueAt(holder, key)),
    )
    .find(
      (status): status is number => typeof status === "number" && status >= 400 && status < 600,
    );
}

function exitCodeOf(result: JsonObject): Json | undefined {
  return (
    result.exit_code ??
    result.exitCode ??
    result.returncode ??
    valueAt(result, "metadata", "exit_code")
  );
}

/** Some APIs fill their error fields with "0", "OK" or "none" when all is well. */
function holds(field: Json | undefined): boolean {
  if (typeof field === "string" && /^(?:0+|ok|none|success|no.error)$/i.test(field)) return false;
  return Boolean(field) && !isNumeric(field) && !isEmptyResult(field ?? null);
}

function isFailedState(result: JsonObject, pattern: RegExp): boolean {
  return STATE_KEYS.some((key) => pattern.test(textAt(result, key)));
}

function isFailure(result: JsonObject, toolName: string): boolean {
  if (result.isError === true || result.is_error === true) return true;
  if (["ok", "success", "successful", "succeeded"].some((key) => result[key] === false))
    return true;
  if (result.type === "error" || isFailedState(result, /^error$/i)) return true;
  const keys = Object.keys(result).filter((key) => !/^(request|trace|correlation)/i.test(key));
  const reads = isNameOfReadingTool(toolName);
  const isRecord = keys.some((key) => RECORD_KEY.test(key));
  if (reads && isRecord && (result.status || result.state)) return false;

  if (keys.some((key) => ERROR_KEY.test(key) && holds(result[key]))) return true;
  if (holds(result.errors) && !holds(result.data) && keys.length <= 3) return true;
  if (isFailedState(result, reads ? FAILED : FAILED_OR_REFUSED)) return true;
  if (exitCodeOf(result)) return true;
  // A tool that checks a link gives a status too, but no explanation.
  const explanations = EXPLANATION_KEYS.filter((key) => holds(result[key]));
  if (statusOf(result) !== undefined) return explanations.length > 0 || !reads;
  // An MCP server may report a failure in its text, and leave `isError` false.
  const text = Array.isArray(result.content) ? unwrapText(result.content) : null;
  if (typeof text === "string") return readsAsError(fromText(text), toolName);
  // Little more than a message, as in FastAPI's `{"detail": "Not Found"}`.
  return (
    keys.length <= 3 &&
    !isRecord &&
    result.success !== true &&
    explanations.some(
      (key) => isFailureText(textAt(result, key)) || textAt(result, key, 0, "msg") !== "",
    )
  );
}

function isFailureText(text: string): boolean {
  const opening = text.slice(0, OPENING).trim();
  if (FAILURE_PREFIXES.some((pattern) => pattern.test(opening))) return true;
  // Python's `str()` of an MCP result.
  if (text.endsWith(" isError=True")) return true;
  if (text.length > OPENING) return false;
  const [sentence = ""] = opening.split(/[.!](?:\s|$)|\n/, 1);
  return !NO_FAILURE.test(sentence) && FAILURE_SENTENCES.some((pattern) => pattern.test(sentence));
}

/** A guess from a result's shape or opening words, for formats that have no flag for it. */
export function readsAsError(result: Json, toolName = ""): boolean {
  if (isObject(result)) return isFailure(result, toolName);
  return typeof result === "string" && isFailureText(result);
}

export function errorIn(result: Json): HandlerError {
  const said =
    textAt(result, "error", "message") ||
    MESSAGE_KEYS.map((key) => textAt(result, key)).find(Boolean);
  const message = said || asText(unwrapText(valueAt(result, "content") ?? result));
  return {
    message: message.slice(0, MAX_MESSAGE_LENGTH),
    status: statusOf(result) ?? statusOf(message),
  };
}
