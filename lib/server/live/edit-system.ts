import type { EditOf } from "@/lib/domain/edit";
import type { JsonObject } from "@/lib/domain/json";
import type { WireFormat } from "@/lib/models/providers";
import { isSamePrompt } from "@/lib/schema/apply-variant";
import { findTexts, removeField, setField } from "./fields";
import { REQUEST_LAYOUTS } from "./request-layouts";

const partsOf = (body: JsonObject, format: WireFormat): ReturnType<typeof findTexts> =>
  findTexts(body, REQUEST_LAYOUTS[format].systemTexts).filter(({ value }) => value !== "");

export function systemIn(body: JsonObject, format: WireFormat): string {
  return partsOf(body, format)
    .map(({ value }) => value)
    .join("\n\n");
}

/**
 * Changes the request in place, and returns whether it had this prompt. Of a prompt in several parts,
 * those that the edit leaves alone stay as they are, with their cache marks.
 */
export function editSystem(body: JsonObject, format: WireFormat, edit: EditOf<"system">): boolean {
  if (!isSamePrompt(systemIn(body, format), edit.was)) return false;
  const parts = partsOf(body, format);
  if (parts.length === 0) {
    // A request with neither a prompt nor tools is a side task, such as making up a title.
    if (body.tools) REQUEST_LAYOUTS[format].addSystem(body, edit.text);
    return Boolean(body.tools);
  }

  let rest = edit.text;
  while (parts[0] && parts.length > 1 && rest.trimStart().startsWith(parts[0].value.trim())) {
    rest = rest.trimStart().slice(parts.shift()?.value.trim().length).trimStart();
  }
  for (let last = parts.at(-1); last && parts.length > 1; last = parts.at(-1)) {
    if (!rest.trimEnd().endsWith(last.value.trim())) break;
    rest = rest.trimEnd().slice(0, -last.value.trim().length).trimEnd();
    parts.pop();
  }
  // A cache mark covers all that comes before it, so the last part is the one to keep.
  const kept = rest === "" && parts[0]?.item ? undefined : parts.pop();
  if (kept) setField(kept, rest);
  for (const part of parts) removeField(part);
  return true;
}
