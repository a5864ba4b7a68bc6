import type { Json, JsonObject } from "@/lib/domain/json";
import { asText, isContainer, isObject, listAt, textAt, valueAt } from "@/lib/utils/json";
import { describesRejectedCall } from "../classify-error";
import { countAt } from "../usage";
import type { ChunkReader, PartialCall, PartialReply, PartialText } from "./partial-reply";

/** A call whose arguments come as values at JSON paths, as Vertex AI streams them. */
type StreamedCall = { part: PartialCall; args: JsonObject; closingLength: number };

/** Reads Gemini's `generateContent` API. */
export function createGeminiReader(reply: PartialReply): ChunkReader {
  /** The counts of earlier requests, if this one continues a paused reply. */
  const { input = 0, output = 0, cacheRead = 0, reasoning = 0 } = reply.usage ?? {};
  let current = reply.parts.findLast((part): part is PartialText => part.type !== "call");
  let streamed: StreamedCall | undefined;

  function addText(part: JsonObject, state?: JsonObject): void {
    const type = part.thought ? "reasoning" : "text";
    const text = textAt(part, "text");
    if (text && current?.type !== type) current = reply.startText(type);
    // The signature of a text may follow it in an empty part.
    if (state && current && (text || current.type === "text")) current.state = state;
    reply.append(current, text);
  }

  function addCall(call: JsonObject, state?: JsonObject): void {
    const pieces = listAt(call, "partialArgs").filter(isObject);
    if (call.name) {
      endStreamedCall(true);
      const part = reply.startCall(textAt(call, "id"), textAt(call, "name"), state);
      if (call.willContinue || call.partialArgs) streamed = { part, args: {}, closingLength: 1 };
      else reply.append(part, asText(call.args ?? ""));
    }
    if (streamed) for (const piece of pieces) addPartialArgument(streamed, piece);
    if (![call, ...pieces].some(({ willContinue }) => willContinue)) endStreamedCall(true);
  }

  /** Arguments that were cut short are left without their closing brackets, so that they never run. */
  function endStreamedCall(isComplete: boolean): void {
    if (!streamed) return;
    const text = asText(streamed.args);
    reply.append(streamed.part, isComplete ? text : text.slice(0, -streamed.closingLength));
    streamed = undefined;
  }

  function read(chunk: JsonObject): void {
    const candidate = valueAt(chunk, "candidates", 0);
    for (const part of listAt(candidate, "content", "parts").filter(isObject)) {
      const { thoughtSignature, functionCall } = part;
      const state = thoughtSignature ? { google: { thoughtSignature } } : undefined;
      if (isObject(functionCall)) addCall(functionCall, state);
      else addText(part, state);
    }
    if (chunk.usageMetadata) {
      const count = (name: string): number => countAt(chunk.usageMetadata, `${name}TokenCount`);
      reply.usage = {
        input: input + count("prompt"),
        output: output + count("candidates") + count("thoughts"),
        cacheRead: cacheRead + count("cachedContent"),
        reasoning: reasoning + count("thoughts"),
      };
    }
    const blocked = textAt(chunk, "promptFeedback", "blockReason").replace(/.*UNSPECIFIED/, "");
    const reason = blocked || textAt(candidate, "finishReason");
    if (reason === "CONTINUATION") reply.continuationToken = textAt(candidate, "continuationToken");
    if (!reason || reply.continuationToken) return;
    reply.setFinishReason(reason);
    if (blocked) reply.finish = "content-filter";
    // Gemini has no finish reason for tool calls.
    if (reason === "STOP" && reply.calls.length > 0) reply.finish = "tool-calls";
    if (!describesRejectedCall(reason)) return;
    const message = `${reason} ${textAt(candidate, "finishMessage")}`.trim();
    reply.error = { kind: "server", message, retryable: true };
  }

  return { read, end: () => endStreamedCall(false) };
}

/** Sets the value at a path such as `$.stops[0].name`, or continues the string that is there. */
function addPartialArgument(call: StreamedCall, piece: JsonObject): void {
  const path = textAt(piece, "jsonPath");
  const steps = [...path.matchAll(/\.([^.[]+)|\[['"](.*?)['"]\]|\[(\d+)\]/g)];
  // A piece without a value is an empty array or object, or only marks the end of one.
  const empty = "nullValue" in piece ? null : path.endsWith("[]") ? [] : {};
  const value = piece.stringValue ?? piece.numberValue ?? piece.boolValue ?? empty;
  if (isContainer(value) && piece.willContinue) return;
  let parent: Json = call.args;
  for (const [at, [, name, quotedName = "", index = 0]] of steps.entries()) {
    if (!isContainer(parent)) return;
    // An index past the end adds one item, never a long run of empty ones.
    const key: PropertyKey = Array.isArray(parent)
      ? Math.min(+index, parent.length)
      : (name ?? quotedName);
    const before: Json | undefined = Object.getOwnPropertyDescriptor(parent, key)?.value;
    const next = steps[at + 1];
    let child: Json = before ?? (next ? (next[3] ? [] : {}) : value);
    if (!next && typeof before === "string" && typeof value === "string") child = before + value;
    // Plain assignment would lose a parameter named `__proto__`.
    Object.defineProperty(parent, key, { value: child, enumerable: true, writable: true });
    parent = child;
  }
  call.closingLength = Math.max(1, steps.length + (typeof value === "string" ? 1 : 0));
}
