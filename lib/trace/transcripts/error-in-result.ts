import type { Json, JsonObject } from "@/lib/domain/json";
import type { HandlerError } from "@/lib/domain/toolbox";
import { asText, isObject, textAt, valueAt } from "@/lib/utils/json";
import { isEmptyResult } from "../empty-result";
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
];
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

function holds(field: Json | undefined): boolean {
  return Boolean(field) && typeof field !== "number" && !isEmptyResult(field ?? null);
}

function isFailure(result: JsonObject): boolean {
  if (result.isError === true || result.is_error === true) return true;
  if (result.ok === false || result.success === false) return true;
  const keys = Object.keys(result).filter((key) => !/^(request|trace|correlation)/i.test(key));
  const state = textAt(result, "status") || textAt(result, "state");
  if (keys.some((key) => RECORD_KEY.test(key)) && state && !/^error$/i.test(state)) return false;
  if (holds(result.error) || holds(result.exception)) return true;
  if (holds(result.errors) && !holds(result.data) && keys.length <= 3) return true;
  if (result.type === "error" || /^error$/i.test(textAt(result, "status"))) return true;
  const explains = holds(result.message) || holds(result.detail);
  return (
    explains &&
    (statusOf(result) !== undefined || /^fail(ed|ure)?$/i.test(textAt(result, "status")))
  );
}

/** A guess from a result's shape or opening words, for formats that have no flag for it. */
export function readsAsError(result: Json): boolean {
  if (isObject(result)) return isFailure(result);
  const opening = typeof result === "string" ? result.slice(0, OPENING).trim() : "";
  return FAILURE_PREFIXES.some((pattern) => pattern.test(opening));
}

export function errorIn(result: Json): HandlerError {
  const said =
    textAt(result, "error", "message") || textAt(result, "message") || textAt(result, "error");
  const message = said || asText(unwrapText(valueAt(result, "content") ?? result));
  return {
    message: message.slice(0, MAX_MESSAGE_LENGTH),
    status: statusOf(result) ?? statusOf(message),
  };
}
