import { isObject, parseJson, parseJsonOrThrow, stringifyJson } from "@/lib/utils/json";
import type { Result } from "@/lib/utils/result";
import { checkSessionEnded, noteStatus, SESSION_ENDED } from "./session";

export const UNREACHABLE = "Whetstone's server did not answer. Check that it is still running.";

type Options<Value> = {
  body?: unknown;
  signal?: AbortSignal;
  /** For a reply that is not JSON. */
  read?: (response: Response) => Promise<Value>;
};

async function readJson<Value>(response: Response): Promise<Value> {
  return parseJsonOrThrow(await response.text());
}

/** Asks one of our routes, by POST if there is a body: a Blob as it is, all else as JSON. It never rejects. */
export async function request<Value>(
  url: string,
  { body, signal, read = readJson }: Options<Value> = {},
): Promise<Result<Value>> {
  const post = {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: body instanceof Blob ? body : stringifyJson(body),
  };
  try {
    const response = await fetch(url, { signal, ...(body === undefined ? {} : post) });
    if (response.ok) return { ok: true, value: await read(response) };
    if (noteStatus(response.status)) return { ok: false, error: SESSION_ENDED };
    const refusal = parseJson(await response.text());
    const error = isObject(refusal) ? refusal.error : undefined;
    return {
      ok: false,
      error: typeof error === "string" ? error : `The server answered ${response.status}.`,
    };
  } catch {
    return { ok: false, error: UNREACHABLE };
  }
}

/** A server action rejects when the server cannot be reached or the session has ended; this makes that a result too. */
export function settled<Value>(action: Promise<Result<Value>>): Promise<Result<Value>> {
  return action.catch(async () => ({
    ok: false,
    error: (await checkSessionEnded()) ? SESSION_ENDED : UNREACHABLE,
  }));
}
