import type { JsonObject } from "@/lib/domain/json";
import { isObject, textAt, valueAt } from "@/lib/utils/json";
import type { PartReader, ResultPiece, TranscriptPiece } from "../transcript";
import { unwrapText } from "./content";

const FAILED_OUTPUTS = ["error-text", "error-json", "execution-denied"];
const OUTPUTS = ["text", "json", "content", ...FAILED_OUTPUTS];

function modelResult(part: JsonObject): Pick<ResultPiece, "content" | "isError"> {
  if (part.type === "tool-error") return { content: part.error ?? null, isError: true };
  const kind = textAt(part, "output", "type");
  if (!OUTPUTS.includes(kind)) {
    return {
      content: part.output ?? part.result ?? null,
      isError: part.isError === true || undefined,
    };
  }
  const denial = kind === "execution-denied" ? part.output : undefined;
  const content = denial ?? unwrapText(valueAt(part, "output", "value"));
  return { content, isError: FAILED_OUTPUTS.includes(kind) || undefined };
}

function uiResult(part: JsonObject): Pick<ResultPiece, "content" | "isError"> | undefined {
  if (part.state === "output-available" || part.state === "result") {
    return { content: part.output ?? part.result ?? null };
  }
  if (part.state !== "output-error" && part.state !== "output-denied") return undefined;
  return { content: part.errorText ?? part.state, isError: true };
}

/** Model messages and UI messages, in the spellings of version 4 and of later ones. */
export const aiSdk: PartReader = {
  label: "AI SDK",
  provider: "compatible",
  read(outer) {
    if (outer.type === "step-start") return [{ type: "step-start" }];
    const part = isObject(outer.toolInvocation) ? outer.toolInvocation : outer;
    const id = textAt(part, "toolCallId");
    if (!id) return undefined;
    const type = textAt(part, "type");
    const name = textAt(part, "toolName") || type.replace(/^tool-/, "");
    const call: TranscriptPiece = {
      type: "call",
      id,
      name,
      input: part.input ?? part.args ?? part.rawInput,
    };
    if (part.state) {
      const result = uiResult(part);
      return result ? [call, { type: "result", id, inline: true, ...result }] : [call];
    }
    if (type === "tool-call") return [call];
    const isResult = type === "tool-result" || type === "tool-error";
    return isResult ? [{ type: "result", id, name, ...modelResult(part) }] : undefined;
  },
};
