import type { Json } from "@/lib/domain/json";
import type { ModelError } from "@/lib/domain/model";
import { asText, listAt, textAt, valueAt } from "@/lib/utils/json";
import { retryAfterMs } from "@/lib/utils/network-failure";

/** With the code `tool_use_failed`, Groq adds what the model generated. */
export type ProviderError = ModelError & { generation?: string };

/** If a provider asks for a longer wait, we report the reset time instead of waiting. */
const MAX_WAIT_MS = 60_000;

const QUOTA_CODES = new Set([
  "insufficient_quota",
  "credit_balance_exhausted",
  "organization_spend_limit_exceeded",
  "project_spend_limit_exceeded",
  "organization_usage_limit_exceeded",
  "enforced_spend_limit_reached",
  "billing_error",
]);

/** An error inside a stream has no HTTP status, so we derive one from its code. */
const STATUS_OF_CODE = new Map([
  ["rate_limit_error", 429],
  ["rate_limit_exceeded", 429],
  ["slow_down", 429],
  ["RESOURCE_EXHAUSTED", 429],
  ["overloaded_error", 529],
  ["server_is_overloaded", 503],
  ["unavailable_error", 503],
  ["UNAVAILABLE", 503],
  ["authentication_error", 401],
  ["invalid_api_key", 401],
  ["permission_error", 403],
  ["not_found_error", 404],
  ["model_not_found", 404],
  ["request_too_large", 413],
  ["invalid_request_error", 400],
  ["invalid_prompt", 400],
  ["context_length_exceeded", 400],
  ["exceed_context_size_error", 400],
  ["INVALID_ARGUMENT", 400],
  ["throttlingException", 429],
  ["serviceUnavailableException", 503],
  ["validationException", 400],
]);

/** Errors which mean that the provider could not parse the model's call. Most have no error code. */
const REJECTED_CALL_MESSAGES = [
  // Gemini and Bedrock as a finish reason, which gateways pass on; Groq as a code.
  /malformed[_ ](function[_ ]call|tool_use|model_output)|unexpected_tool_call|too_many_tool_calls|tool_use_failed/i,
  // Anthropic as a finish reason, when a strict tool's arguments do not match its schema.
  /schema_enforcement_failed/,
  // Ollama, LM Studio, llama.cpp and vLLM.
  /(error (in )?(parsing|extracting)|(failed|unable) to (parse|generate)|could not parse) (an? |the )?(valid )?(tool|function)[_ ]call|tool[_ ]call (parsing|validation) failed/i,
  // Ollama's parsers for models that write their calls as XML.
  /XML syntax error|expected element type <|element <\w+> closed by/,
  // llama.cpp.
  /failed to parse input at pos|output that does not match the expected|invalid diff: now finding less tool calls/i,
  // Groq without its code, Bedrock and Cohere.
  /failed to call a function|invalid sequence as part of ToolUse|invalid[_ ]tool[_ ]generation/i,
];

/** These come as a plain 400, so only the message tells them from a fault in the request. */
const KINDS_BY_MESSAGE: [ModelError["kind"], RegExp][] = [
  // Anthropic, for an empty balance and for a spend limit that the user set.
  ["quota", /credit balance is too low|reached your specified (workspace )?API usage limits/i],
  [
    "context-length",
    /(prompt|input) is too long|maximum context length|exceeds? the (available )?context|longer than the context|context length of only|input token count.{0,40}exceeds/i,
  ],
];

export function describesRejectedCall(text: string): boolean {
  return REJECTED_CALL_MESSAGES.some((pattern) => pattern.test(text));
}

type ErrorResponse = { status?: number; headers?: Headers; body: Json | undefined };

/** Goes by the status and code wherever they suffice: one provider calls a per-minute limit a "quota". */
export function classifyError({ status: httpStatus, headers, body }: ErrorResponse): ProviderError {
  const error = errorIn(body) ?? errorIn(valueAt(body, 0)) ?? body;
  const details = listAt(error, "details");
  const codes = [
    ...["code", "type", "status"].map((field) => textAt(error, field)),
    textAt(error, "details", "error_code"),
    ...details.map((detail) => textAt(detail, "reason")),
  ].filter(Boolean);
  const status = httpStatus ?? statusOf(error, codes);
  const message =
    messageIn(error) || codes[0] || `The server answered ${status ?? "with an error"}`;
  const byStatus = kindOf(status, codes, details);
  const byMessage = KINDS_BY_MESSAGE.find(([, pattern]) => pattern.test(message))?.[0];
  const kind = (byStatus === "bad-request" && byMessage) || byStatus;
  const retryAfterMs = retryDelayOf(headers, details);
  const classified: Omit<ProviderError, "retryable"> = { kind, message, status, retryAfterMs };
  if (codes.includes("tool_use_failed")) classified.generation = textAt(error, "failed_generation");

  const isTransient = ["rate-limit", "overloaded", "server"].includes(kind);
  const retryHeader = headers?.get("x-should-retry");
  const retryable = kind !== "quota" && (retryHeader ? retryHeader === "true" : isTransient);
  if (!retryable || !retryAfterMs || retryAfterMs <= MAX_WAIT_MS) {
    return { ...classified, retryable };
  }
  const reset = new Date(Date.now() + retryAfterMs).toUTCString();
  return { ...classified, message: `${message} (Try again after ${reset}.)`, retryable: false };
}

/** Finds the error in a body or a stream chunk, wherever the provider puts it. */
export function errorIn(chunk: unknown): Json | undefined {
  const isError = textAt(chunk, "type") === "error" || textAt(chunk, "object") === "error";
  return (
    valueAt(chunk, "error") ||
    valueAt(chunk, "response", "error") ||
    valueAt(chunk, "choices", 0, "error") ||
    (isError ? valueAt(chunk) : undefined)
  );
}

function statusOf(error: Json | undefined, codes: string[]): number | undefined {
  const code = Number(valueAt(error, "code"));
  if (code >= 400 && code < 600) return code;
  return codes.map((name) => STATUS_OF_CODE.get(name)).find(Boolean);
}

function kindOf(status: number | undefined, codes: string[], details: Json[]): ModelError["kind"] {
  if (status === 402 || codes.some((code) => QUOTA_CODES.has(code))) return "quota";
  if (status === 429) return details.some(isGeminiQuotaUsedUp) ? "quota" : "rate-limit";
  if (status === 401 || status === 403 || codes.includes("API_KEY_INVALID")) return "auth";
  if (status === 404) return "not-found";
  if (status === 503 || status === 529) return "overloaded";
  if (status === undefined || status === 408 || status === 409) return "server";
  return status >= 500 && status !== 501 ? "server" : "bad-request";
}

function isGeminiQuotaUsedUp(detail: Json): boolean {
  return listAt(detail, "violations").some(
    (quota) => /PerDay/.test(textAt(quota, "quotaId")) || textAt(quota, "quotaValue") === "0",
  );
}

function messageIn(error: Json | undefined): string {
  if (typeof error === "string") return error.trim();
  const message = valueAt(error, "message") ?? valueAt(error, "detail") ?? "";
  // OpenRouter's own message says only that the provider behind it failed.
  const upstream = textAt(error, "metadata", "raw");
  return upstream ? `${asText(message)}: ${upstream}` : asText(message);
}

function retryDelayOf(headers: Headers | undefined, details: Json[]): number | undefined {
  const delay = details.map((detail) => textAt(detail, "retryDelay")).find(Boolean) ?? "";
  const wait = Math.max(0, Math.ceil(Number.parseFloat(delay) * 1000));
  return retryAfterMs(headers) ?? (Number.isFinite(wait) ? wait : undefined);
}
