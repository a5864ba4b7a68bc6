import type { RunEvent } from "@/lib/domain/event";
import type { Json } from "@/lib/domain/json";
import { asText, stringifyJson } from "@/lib/utils/json";
import { addBlob, type BlobReader, type Blobs, type Packed, pack } from "../blobs/blobs";

const LARGE_RESULT = 8_000;
const OPENING = 2_000;

/** The fields that a light event leaves out or cuts. */
export type Bulk = Partial<Record<"body" | "result" | "sent", Packed>>;

/** Adds the blobs of a request's body, and gives the body in pieces. */
export type PackBody = (blobs: Blobs) => Packed;

/** Splits an event into what viewers get and what they fetch when they need it. */
export function splitEvent(event: RunEvent, blobs: Blobs): { light: RunEvent; bulk?: Bulk } {
  if (event.type === "step-request" && event.body !== undefined) {
    const { body, ...light } = event;
    return { light, bulk: { body: pack(body, blobs) } };
  }
  if (event.type !== "call-end") return { light: event };
  const fullLength = asText(event.result).length;
  if (fullLength <= LARGE_RESULT) return { light: event };

  const light = { ...event, fullLength };
  const bulk: Bulk = {};
  for (const field of ["result", "sent"] as const) {
    const value = event[field];
    if (value === undefined) continue;
    const json = stringifyJson(value);
    const opening = (typeof value === "string" ? value : json).slice(0, OPENING);
    // A slice would keep the whole text alive, and a copy does not.
    light[field] = structuredClone(opening);
    const blob = addBlob(blobs, json);
    bulk[field] = [{ blob }];
    if (field === "result") light.fullHash = blob;
  }
  return { light, bulk };
}

export async function joinEvent(light: RunEvent, bulk: Bulk, blobs: BlobReader): Promise<RunEvent> {
  const fields: Record<string, Json> = {};
  for (const [field, packed] of Object.entries(bulk)) fields[field] = await blobs.unpack(packed);
  const whole = { ...light, ...fields };
  if (whole.type === "call-end") {
    delete whole.fullLength;
    delete whole.fullHash;
  }
  return whole;
}
