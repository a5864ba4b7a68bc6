import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { callsOf, noteQuirk } from "../draft";
import { textAt } from "../loose-json";
import type { Wire } from "./wire";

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
  watchChunk(chunk, draft) {
    const reason = textAt(chunk, "candidates", 0, "finishReason");
    if (!/^(MALFORMED_FUNCTION_CALL|UNEXPECTED_TOOL_CALL|TOO_MANY_TOOL_CALLS)$/.test(reason))
      return;
    const message = `${reason} ${textAt(chunk, "candidates", 0, "finishMessage")}`.trim();
    draft.error ??= { kind: "server", message, retryable: true };
    noteQuirk(draft, "call-withheld", "The model wrote a call that Gemini would not pass on.");
  },
  settle(draft) {
    for (const call of callsOf(draft)) if (call.id.startsWith(STAND_IN)) call.id = "";
  },
};
