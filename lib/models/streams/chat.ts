import type { Json, JsonObject } from "@/lib/domain/json";
import { isObject, listAt, parseJson, textAt, valueAt } from "@/lib/utils/json";
import { plural } from "@/lib/utils/phrases";
import { classifyError, describesRejectedCall } from "../classify-error";
import { readOpenAiUsage } from "../usage";
import { createCallAssembler } from "./chat-calls";
import { createReasoningAssembler } from "./chat-reasoning";
import type { ChunkReader, PartialCall, PartialReply } from "./partial-reply";

/** An empty reply still counts the tokens that end it. */
const END_TOKENS = 5;

/** Reads OpenAI's Chat Completions API, and the many servers that imitate it. */
export function createChatReader(reply: PartialReply): ChunkReader {
  const calls = createCallAssembler(reply);
  const reasoning = createReasoningAssembler(reply);
  let content = "";
  let finish = "";
  let usage: Json = null;

  function addText(text: string): void {
    content += text;
    if (text) reply.onDelta({ part: "text", text });
  }

  function read(chunk: JsonObject): void {
    const choice = valueAt(chunk, "choices", 0);
    const streamed = valueAt(choice, "delta");
    const delta = streamed ?? valueAt(choice, "message");
    if (isObject(delta)) {
      reasoning.add(delta);
      addText(textAt(delta, "content") || textAt(delta, "refusal"));
      for (const part of listAt(delta, "content")) addText(textAt(part, "text"));
      for (const [index, call] of listAt(delta, "tool_calls").entries()) {
        calls.add(streamed || !isObject(call) ? call : { ...call, index });
      }
    }
    reply.fingerprint ||= textAt(chunk, "system_fingerprint");
    usage = valueAt(chunk, "usage") ?? valueAt(chunk, "x_groq", "usage") ?? usage;
    for (const token of listAt(choice, "logprobs", "content")) reply.logprobs.push(token);
    finish = textAt(choice, "finish_reason") || finish;
    const failure = [finish, textAt(choice, "native_finish_reason")].findLast(isFailure);
    if (failure) reply.failInStream(classifyError({ body: `The model stopped with ${failure}.` }));
  }

  function end(sawDone: boolean): void {
    const assembled = calls.finish();
    if (assembled.length > 0) reasoning.keepIfEmpty();
    if (content) reply.parts.push({ type: "text", text: content });
    reply.parts.push(...assembled);
    reply.usage = readOpenAiUsage(usage, "prompt_tokens", "completion_tokens");
    reply.setFinishReason(finish);
    const unseen = reply.usage.output - (reply.usage.reasoning ?? 0);
    if (
      reply.parts.length === 0 &&
      reply.finish === "stop" &&
      reply.fingerprint &&
      unseen > END_TOKENS
    ) {
      const message = `The model wrote ${plural(unseen, "token")}, but the server sent none of them. Its tool parser probably dropped a call, as Ollama does with one to a tool that was not offered.`;
      reply.noteQuirk("output-withheld", message);
    }
    if (!finish && sawDone && (assembled.length > 0 ? assembled.every(isComplete) : content)) {
      const message = "The stream had no finish reason, but the reply is complete and is used.";
      reply.noteQuirk("no-finish-reason", message);
      reply.finish = assembled.length > 0 ? "tool-calls" : "stop";
    }
  }

  return { read, end };
}

function isFailure(reason: string): boolean {
  return (
    reason !== "" &&
    (/error|insufficient_system_resource/i.test(reason) || describesRejectedCall(reason))
  );
}

function isComplete({ name, text }: PartialCall): boolean {
  return name !== "" && parseJson(text) !== undefined;
}
