import type { Json, JsonObject } from "@/lib/domain/json";
import { asText, isObject, listAt, parseJson, textAt, valueAt } from "@/lib/utils/json";
import { isSearchBlock } from "../tool-search";
import { countAt } from "../usage";
import type { ChunkReader, PartialPart, PartialReply } from "./partial-reply";

/** Reads Anthropic's Messages API. */
export function createAnthropicReader(reply: PartialReply): ChunkReader {
  const blocks = new Map<Json | undefined, PartialPart | undefined>();
  const usage: JsonObject = {};
  let stopReason = "";
  let search: { block: JsonObject; input: string } | undefined;

  function startBlock(block: Json | undefined): PartialPart | undefined {
    const type = textAt(block, "type");
    if (type === "text") return reply.startText("text");
    if (type === "thinking") return reply.startText("reasoning");
    if (type === "tool_use") return reply.startCall(textAt(block, "id"), textAt(block, "name"));
    if (type !== "redacted_thinking") return undefined;
    return reply.startText("reasoning", { anthropic: { redactedData: textAt(block, "data") } });
  }

  /** Takes a delta, or a block: some servers send a block with its whole content. */
  function addContent(part: PartialPart | undefined, content: Json | undefined): void {
    if (!part || !isObject(content)) return;
    const { text, thinking, partial_json, input, signature } = content;
    const wholeInput = asText(input ?? "").replace(/^\{\}$/, "");
    reply.append(part, asText(text ?? thinking ?? partial_json ?? wholeInput));
    if (signature) part.state = { anthropic: { signature } };
  }

  /** A search's input comes in pieces, so its block is added once it has ended. */
  function readSearch({ type, content_block: block, delta }: JsonObject): void {
    if (isSearchBlock(block)) search = { block, input: "" };
    if (!search) return;
    search.input += textAt(delta, "partial_json");
    if (type !== "content_block_stop") return;
    const input = parseJson(search.input);
    reply.addSearchBlock(input === undefined ? search.block : { ...search.block, input });
    search = undefined;
  }

  function read(chunk: JsonObject): void {
    const { type, index, content_block: block, delta } = chunk;
    if (!type) reply.failAsWrongFormat(chunk);
    readSearch(chunk);
    if (block) blocks.set(index, startBlock(block));
    addContent(blocks.get(index), block ?? delta);
    // A reply that is not streamed is a single chunk, the message itself.
    const message = chunk.message ?? chunk;
    for (const whole of listAt(message, "content")) {
      if (isSearchBlock(whole)) reply.addSearchBlock(whole);
      else addContent(startBlock(whole), whole);
    }
    stopReason = textAt(delta ?? message, "stop_reason") || stopReason;
    for (const [name, count] of Object.entries(valueAt(message, "usage") ?? {})) {
      if (count) usage[name] = count;
    }
    if (type !== "message_stop" && type !== "message") return;
    const cacheRead = countAt(usage, "cache_read_input_tokens");
    const cacheWrite = countAt(usage, "cache_creation_input_tokens");
    const input = countAt(usage, "input_tokens") + cacheRead + cacheWrite;
    const output = countAt(usage, "output_tokens");
    const reasoning = countAt(usage, "output_tokens_details", "thinking_tokens");
    const cacheWriteHour = countAt(usage, "cache_creation", "ephemeral_1h_input_tokens");
    reply.usage = { input, output, reasoning, cacheRead, cacheWrite, cacheWriteHour };
    reply.setFinishReason(stopReason);
    reply.failIfCallRejected(stopReason);
  }

  return { read };
}
