import { createGoogleGenerativeAI } from "@ai-sdk/google";
import type { Json, JsonObject } from "@/lib/domain/json";
import { asText, isObject, listAt, textAt, valueAt } from "@/lib/utils/json";
import { callsOf, type Draft, noteQuirk } from "../remote/draft";
import { tellsOfRejectedCall } from "../remote/rejected-call";
import type { ChunkReader, Wire } from "./wire";

/** Marks the ids that the SDK makes up to tell streaming calls apart; Gemini need not send any. */
const STAND_IN = "stand-in ";

export const geminiWire: Wire = {
  format: "gemini",
  callId: /^.+$/,
  languageModel(id, transport) {
    let count = 0;
    return createGoogleGenerativeAI({ ...transport, generateId: () => STAND_IN + count++ })(id);
  },
  options: ({ remedies }) => ({
    google: remedies.has("reasoning-hidden") ? {} : { thinkingConfig: { includeThoughts: true } },
  }),
  completeBody(body, { tools, settings, draft }) {
    if (!body.tools) return;
    body.tools = [{ functionDeclarations: tools.list.map(({ definition }) => definition) }];
    if (settings.parallelToolCalls === false) {
      noteQuirk(draft, "setting-ignored", "Gemini has no switch for parallel calls.");
    }
  },
  readChunks,
  settle(draft) {
    for (const call of callsOf(draft)) if (call.id.startsWith(STAND_IN)) call.id = "";
  },
};

function readChunks(draft: Draft): ChunkReader {
  const chunks: Json[] = [];
  let calls = 0;
  /** The part that later text of the same kind is added to. */
  let run: JsonObject | undefined;

  function report(part: Json): void {
    const text = textAt(part, "text");
    if (text) draft.onDelta({ part: valueAt(part, "thought") ? "reasoning" : "text", text });
    const name = textAt(part, "functionCall", "name");
    const written = asText(valueAt(part, "functionCall", "args") ?? "");
    const call = valueAt(part, "functionCall");
    // The SDK passes text on as it is, but would round the numbers in an object.
    if (isObject(call) && written) call.args = written;
    if (name) draft.onDelta({ part: "arguments", text: written, call: calls++, name });
  }

  function take(chunk: Json): void {
    const candidate = valueAt(chunk, "candidates", 0);
    const parts = listAt(candidate, "content", "parts");
    parts.forEach(report);
    const reason = textAt(candidate, "finishReason");
    if (reason && tellsOfRejectedCall(reason)) {
      const message = `${reason} ${textAt(candidate, "finishMessage")}`.trim();
      draft.error = { kind: "server", message, retryable: true };
    }
    const [only] = parts;
    const isPlain = !reason && parts.length === 1 && isObject(only) && !only.thoughtSignature;
    const plain = isPlain && only.text ? only : undefined;
    if (plain && run && run.thought === plain.thought) {
      run.text = textAt(run, "text") + textAt(plain, "text");
    } else {
      chunks.push(chunk);
      run = plain;
    }
  }

  return { take, end: () => chunks };
}
