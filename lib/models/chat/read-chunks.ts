import { createParser } from "eventsource-parser";
import type { Json, JsonObject } from "@/lib/domain/json";
import type { ModelError } from "@/lib/domain/model";
import { isObject } from "@/lib/domain/values";
import { classifyError, errorIn } from "../classify-error";
import { type Draft, type DraftCall, failInStream, noteQuirk } from "../draft";
import { listAt, parseJson, textAt, valueAt } from "../loose-json";
import { createCallAssembler } from "./assemble-calls";
import { createReasoningAssembler } from "./assemble-reasoning";

export type ChunkReader = {
  /** Takes text off the wire, and gives the chunks that it completes, tidied for the SDK. */
  feed: (text: string) => JsonObject[];
  isDone: () => boolean;
  end: () => JsonObject[];
};

export function createChunkReader(draft: Draft): ChunkReader {
  const calls = createCallAssembler(draft);
  const addReasoning = createReasoningAssembler(draft);
  let deltas: JsonObject[] = [];
  let finish = "";
  let usage: Json = null;
  let isDone = false;
  let isClosing = false;
  let hasText = false;
  /** The body so far, until an event shows that it is a stream. */
  let unstreamed: string | undefined = "";

  function forward(content: Json | undefined): void {
    if (!content) return;
    hasText = true;
    const last = deltas.at(-1);
    if (typeof last?.content === "string" && typeof content === "string") last.content += content;
    else deltas.push({ content });
  }

  function take(chunk: Json | undefined): void {
    const choice = valueAt(chunk, "choices", 0);
    const delta = valueAt(choice, "delta") ?? valueAt(choice, "message");
    if (isObject(delta)) {
      addReasoning(delta);
      forward(delta.content || delta.refusal);
      const isWhole = valueAt(choice, "delta") === undefined;
      for (const [index, call] of listAt(delta, "tool_calls").entries()) {
        calls.add(isWhole && isObject(call) ? { ...call, index } : call);
      }
    }
    usage = valueAt(chunk, "usage") ?? valueAt(chunk, "x_groq", "usage") ?? usage;
    finish = textAt(choice, "finish_reason") || finish;
    const failure = [finish, textAt(choice, "native_finish_reason")].find(isFailure);
    if (errorIn(chunk)) failInStream(draft, classifyError({ body: chunk }));
    else if (failure)
      failInStream(draft, classifyError({ body: `The model stopped with ${failure}.` }));
  }

  const parser = createParser({
    onEvent({ event, data }) {
      unstreamed = undefined;
      if (isDone || draft.error || !data.trim()) return;
      isDone = data.trim() === "[DONE]";
      if (isDone) return;
      const chunk = parseJson(data);
      if (event === "error") failInStream(draft, classifyError({ body: chunk ?? data }));
      else if (chunk !== undefined) take(chunk);
      else if (data.trimStart().startsWith("{") && !isClosing)
        failInStream(draft, unreadable(data));
    },
  });

  function drain(): JsonObject[] {
    const ready = deltas.map((delta) => ({ choices: [{ index: 0, delta }] }));
    deltas = [];
    return ready;
  }

  function end(): JsonObject[] {
    // The last event may lack its blank line; one that was cut in half is no error of its own.
    isClosing = true;
    parser.feed("\n\n");
    const whole = parseJson(unstreamed ?? "");
    if (whole) take(whole);
    if (whole && !draft.error) {
      noteQuirk(draft, "not-streamed", "The server sent its reply whole instead of as a stream.");
    }
    const assembled = calls.finish();
    draft.parts.push(...assembled);
    if (!finish && isDone && (assembled.length > 0 ? assembled.every(isComplete) : hasText)) {
      const message =
        "The stream ended with no finish reason, but what came is whole, so it counts.";
      noteQuirk(draft, "no-finish-reason", message);
      draft.finish = assembled.length > 0 ? "tool-calls" : "stop";
    }
    if (finish) draft.rawFinish = finish;
    // Left without a reason, the SDK would report a failure of its own.
    const closing = { index: 0, delta: {}, finish_reason: finish };
    return [...drain(), { choices: [closing], usage }];
  }

  return {
    feed(text) {
      if (unstreamed !== undefined) unstreamed += text;
      parser.feed(text);
      return drain();
    },
    isDone: () => isDone,
    end,
  };
}

function isFailure(reason: string): boolean {
  return /error|insufficient_system_resource/i.test(reason);
}

function isComplete({ name, text }: DraftCall): boolean {
  return name !== "" && parseJson(text) !== undefined;
}

function unreadable(data: string): ModelError {
  return classifyError({ body: `The server sent a chunk that is not JSON: ${data}` });
}
