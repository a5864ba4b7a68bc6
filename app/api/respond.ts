import { getWhetstone } from "@/app/whetstone";
import { LIMITS } from "@/lib/domain/limits";
import { withoutBom } from "@/lib/domain/pasted-text";
import type { Whetstone } from "@/lib/server/whetstone";
import { decodeText } from "@/lib/utils/decode-text";
import { InputError, isInputError, messageFor, messageOf } from "@/lib/utils/errors";
import { parseJsonOrThrow, stringifyJson } from "@/lib/utils/json";
import { megabytes } from "@/lib/utils/phrases";

export const NO_STORE = { "cache-control": "no-store" };

const jsonResponse = (value: unknown, status = 200): Response =>
  new Response(stringifyJson(value), {
    status,
    headers: { ...NO_STORE, "content-type": "application/json" },
  });

const refusal = (error: string, status: number): Response => jsonResponse({ error }, status);

/** Answers with the work's value as JSON, with 404 if it has none, or with `{ error }`. */
export async function respond(work: (whetstone: Whetstone) => Promise<unknown>): Promise<Response> {
  const whetstone = await getWhetstone();
  try {
    const value = await work(whetstone);
    if (value === undefined) return refusal("This does not exist, or not any more.", 404);
    return value instanceof Response ? value : jsonResponse(value);
  } catch (error) {
    return refusal(messageFor(error), isInputError(error) ? 400 : 500);
  }
}

/** Counts as it reads, since a body need not declare its length. */
export async function readBody(request: Request, limit: number): Promise<string> {
  let bytes = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(piece, controller) {
      bytes += piece.length;
      if (bytes > limit)
        throw new InputError(`The request is over the limit of ${megabytes(limit)}.`);
      controller.enqueue(piece);
    },
  });
  const body = await new Response(request.body?.pipeThrough(counter)).arrayBuffer();
  return withoutBom(decodeText(new Uint8Array(body), "What was sent"));
}

export async function readJson(request: Request): Promise<unknown> {
  const text = await readBody(request, LIMITS.uploadBytes);
  try {
    return parseJsonOrThrow(text);
  } catch (error) {
    throw new InputError(`The request's body cannot be read as JSON: ${messageOf(error)}.`);
  }
}

/** A place in a run, from a URL or a header. */
export function seqOf(text: string): number {
  if (/^(-1|\d{1,9})$/.test(text)) return Number(text);
  throw new InputError(`"${text}" is not the number of an event.`);
}

export function queryOf(request: Request): Partial<Record<string, string>> {
  return Object.fromEntries(new URL(request.url).searchParams);
}
