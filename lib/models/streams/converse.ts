import type { Json, JsonObject } from "@/lib/domain/json";
import { isObject, textAt, valueAt } from "@/lib/utils/json";
import { countAt } from "../usage";
import type { ChunkReader, PartialPart, PartialReply } from "./partial-reply";

/** Reads Bedrock's ConverseStream API. */
export function createConverseReader(reply: PartialReply): ChunkReader {
  const blocks = new Map<Json | undefined, PartialPart>();

  /** Only a call's block is announced. The others begin with their first delta. */
  function addDelta({ contentBlockIndex: index, delta }: JsonObject): void {
    const reasoning = valueAt(delta, "reasoningContent");
    const part = blocks.get(index) ?? reply.startText(reasoning ? "reasoning" : "text");
    blocks.set(index, part);
    reply.append(part, textAt(reasoning ?? delta, "text") || textAt(delta, "toolUse", "input"));
    if (!isObject(reasoning)) return;
    const { text: _, ...signed } = reasoning;
    if (Object.keys(signed).length > 0) part.state = { bedrock: signed };
  }

  function setUsage(usage: Json | undefined): void {
    const cacheRead = countAt(usage, "cacheReadInputTokens");
    const cacheWrite = countAt(usage, "cacheWriteInputTokens");
    const input = countAt(usage, "inputTokens") + cacheRead + cacheWrite;
    reply.usage = { input, output: countAt(usage, "outputTokens"), cacheRead, cacheWrite };
  }

  function read(chunk: JsonObject): void {
    const { contentBlockStart, contentBlockDelta, messageStop, metadata } = chunk;
    const call = valueAt(contentBlockStart, "start", "toolUse");
    if (call) {
      const part = reply.startCall(textAt(call, "toolUseId"), textAt(call, "name"));
      blocks.set(valueAt(contentBlockStart, "contentBlockIndex"), part);
    }
    if (isObject(contentBlockDelta)) addDelta(contentBlockDelta);
    if (metadata) setUsage(valueAt(metadata, "usage"));
    const stopReason = textAt(messageStop, "stopReason");
    reply.setFinishReason(stopReason);
    reply.failIfCallRejected(stopReason);
  }

  return { read };
}
