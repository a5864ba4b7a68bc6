import type { Json } from "@/lib/domain/json";
import { isObject, listAt, parseJson, textAt, valueAt } from "@/lib/utils/json";
import { classifyError } from "../remote/classify-error";
import { type Draft, type DraftCall, failInStream, noteQuirk } from "../remote/draft";
import { tellsOfRejectedCall } from "../remote/rejected-call";
import type { ChunkReader } from "../wires/wire";
import { createCallAssembler } from "./assemble-calls";
import { createReasoningAssembler } from "./assemble-reasoning";

/** Calls and reasoning, where servers differ most, go into the draft; the SDK gets the rest. */
export function readChatChunks(draft: Draft): ChunkReader {
  const calls = createCallAssembler(draft);
  const addReasoning = createReasoningAssembler(draft);
  let content = "";
  let finish = "";
  let usage: Json = null;

  function addText(text: string): void {
    content += text;
    if (text) draft.onDelta({ part: "text", text });
  }

  function take(chunk: Json): void {
    const choice = valueAt(chunk, "choices", 0);
    const streamed = valueAt(choice, "delta");
    const delta = streamed ?? valueAt(choice, "message");
    if (isObject(delta)) {
      addReasoning(delta);
      addText(textAt(delta, "content") || textAt(delta, "refusal"));
      for (const part of listAt(delta, "content")) addText(textAt(part, "text"));
      for (const [index, call] of listAt(delta, "tool_calls").entries()) {
        calls.add(streamed || !isObject(call) ? call : { ...call, index });
      }
    }
    usage = valueAt(chunk, "usage") ?? valueAt(chunk, "x_groq", "usage") ?? usage;
    finish = textAt(choice, "finish_reason") || finish;
    const failure = [finish, textAt(choice, "native_finish_reason")].findLast(isFailure);
    if (failure) failInStream(draft, classifyError({ body: `The model stopped with ${failure}.` }));
  }

  function end(sawDone: boolean): Json[] {
    const assembled = calls.finish();
    draft.parts.push(...assembled);
    if (!finish && sawDone && (assembled.length > 0 ? assembled.every(isComplete) : content)) {
      const message =
        "The stream ended with no finish reason, but what came is whole, so it counts.";
      noteQuirk(draft, "no-finish-reason", message);
      draft.finish = assembled.length > 0 ? "tool-calls" : "stop";
    }
    const delta = { content: content || null };
    return [{ choices: [{ index: 0, delta, finish_reason: finish }], usage }];
  }

  return { take, end };
}

function isFailure(reason: string): boolean {
  return (
    /error|insufficient_system_resource/i.test(reason) ||
    (reason !== "" && tellsOfRejectedCall(reason))
  );
}

function isComplete({ name, text }: DraftCall): boolean {
  return name !== "" && parseJson(text) !== undefined;
}
