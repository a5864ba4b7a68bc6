import type { RunEvent } from "@/lib/domain/event";
import type { Json } from "@/lib/domain/json";
import { asText, stringifyJson } from "@/lib/utils/json";
import { addBlob, type BlobReader, type Blobs, type Packed, pack } from "../blobs/blobs";

const MAX_INLINE_RESULT_LENGTH = 8_000;
const PREVIEW_LENGTH = 2_000;

/** The large fields that an event's preview leaves out or truncates. */
export type LargeFields = Partial<Record<"body" | "messages" | "result" | "sent", Packed>>;

/** Adds the blobs of a request's body, and gives the body in pieces. */
export type PackBody = (blobs: Blobs) => Packed;

/** Splits an event into a small preview, which viewers get, and large fields, which they fetch on demand. */
export function splitEvent(
  event: RunEvent,
  blobs: Blobs,
): { preview: RunEvent; largeFields?: LargeFields } {
  if (event.type === "step-request" && event.body !== undefined) {
    const { body, ...preview } = event;
    return { preview, largeFields: { body: pack(body, blobs) } };
  }
  if (event.type === "history" && stringifyJson(event.messages).length > MAX_INLINE_RESULT_LENGTH) {
    // Many runs may start from the same long history.
    const messages = pack(event.messages, blobs);
    return { preview: { ...event, messages: [] }, largeFields: { messages } };
  }
  if (event.type !== "call-end") return { preview: event };
  const fullLength = asText(event.result).length;
  if (fullLength <= MAX_INLINE_RESULT_LENGTH) return { preview: event };

  const preview = { ...event, fullLength };
  const largeFields: LargeFields = {};
  for (const field of ["result", "sent"] as const) {
    const value = event[field];
    if (value === undefined) continue;
    const json = stringifyJson(value);
    const opening = (typeof value === "string" ? value : json).slice(0, PREVIEW_LENGTH);
    // A slice would keep the whole string in memory, and a copy does not.
    preview[field] = structuredClone(opening);
    const blob = addBlob(blobs, json);
    largeFields[field] = [{ blob }];
    if (field === "result") preview.fullHash = blob;
  }
  return { preview, largeFields };
}

export async function joinEvent(
  preview: RunEvent,
  largeFields: LargeFields,
  blobs: BlobReader,
): Promise<RunEvent> {
  const fields: Record<string, Json> = {};
  for (const [field, packed] of Object.entries(largeFields))
    fields[field] = await blobs.unpack(packed);
  const whole = { ...preview, ...fields };
  if (whole.type === "call-end") {
    delete whole.fullLength;
    delete whole.fullHash;
  }
  return whole;
}
