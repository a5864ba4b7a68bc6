import { stringifyJson } from "@/lib/utils/json";
import type { FailedAnswer } from "../protocol";
import { reportIfTimeout } from "./host";
import { isRecord, MissingDependency } from "./missing";
import { toJson } from "./to-json";

function headerOf(headers: unknown, name: string): unknown {
  if (!isRecord(headers)) return undefined;
  if (typeof headers.get === "function") return headers.get(name) ?? undefined;
  return Object.entries(headers).find(([key]) => key.toLowerCase() === name)?.[1];
}

/** `Retry-After` is seconds or a date. */
function retryAfterMsOf(error: Record<string, unknown>, headers: unknown): number | undefined {
  const exact = error.retryAfterMs ?? headerOf(headers, "retry-after-ms");
  const after = error.retryAfter ?? error.retry_after ?? headerOf(headers, "retry-after");
  const asDate = (): number => new Date(after as string).getTime() - Date.now();
  const isSeconds = !(after instanceof Date) && !Number.isNaN(Number(after));
  const ms = Number(exact ?? (isSeconds ? Number(after) * 1000 : asDate()));
  return Number.isFinite(ms) ? Math.max(0, ms) : undefined;
}

/** Converts a thrown value, keeping the fields that the guards use to decide on a retry. */
export function toFailedAnswer(thrown: unknown): FailedAnswer {
  reportIfTimeout(thrown);
  if (!isRecord(thrown)) return { ok: false, error: { message: String(thrown) } };
  const [response = {}, cause = {}] = [thrown.response, thrown.cause].map((part) =>
    isRecord(part) ? part : {},
  );
  const status = [thrown.status, thrown.statusCode, response.status, cause.status, thrown.code]
    .map(Number)
    .find((value) => value >= 100 && value < 600);
  // Node gives such an error the number 23 as its code.
  const timedOut =
    thrown.name === "TimeoutError" && typeof thrown.code !== "string" ? "ETIMEDOUT" : undefined;
  const code = timedOut ?? thrown.code ?? cause.code;
  const headers = thrown.headers ?? thrown.responseHeaders ?? response.headers;
  const given = typeof thrown.message === "string" && thrown.message;
  return {
    ok: false,
    error: {
      message: given || stringifyJson(toJson(thrown)),
      status,
      code: code === undefined ? undefined : String(code),
      retryAfterMs: retryAfterMsOf(thrown, headers),
    },
    needs: thrown instanceof MissingDependency ? thrown.needs : undefined,
  };
}
