import type { JsonObject } from "@/lib/domain/json";
import { isObject, textAt } from "@/lib/utils/json";
import { noteQuirk } from "../remote/draft";
import type { Exchange, Wire } from "../wires/wire";
import { readChatChunks } from "./read-chunks";

/** A Chat Completions message has one of each field, whatever order their chunks came in. */
const ORDER = ["reasoning", "text", "call"];

/** What OpenAI's Chat Completions and its many imitations share. */
export const chatWire: Omit<Wire, "languageModel"> = {
  format: "chat",
  callId: /^.{1,40}$/,
  completeBody,
  readChunks: readChatChunks,
  settle: (draft) => draft.parts.sort((a, b) => ORDER.indexOf(a.type) - ORDER.indexOf(b.type)),
};

function completeBody(body: JsonObject, { tools, settings, remedies, draft }: Exchange): void {
  if (remedies.has("usage-refused")) delete body.stream_options;
  if (!body.tools) return;
  let sent = tools.list;
  if (settings.provider === "llamacpp" && isObject(body.tool_choice)) {
    const forced = textAt(body.tool_choice, "function", "name");
    sent = sent.filter(({ name }) => name === forced);
    body.tool_choice = "required";
    const message = `llama.cpp ignores a named tool choice, so it was sent ${forced} alone, as required.`;
    noteQuirk(draft, "named-choice-emulated", message);
  }
  body.tools = sent.map(({ definition }) => definition);
  if (settings.parallelToolCalls !== undefined) {
    body.parallel_tool_calls = settings.parallelToolCalls;
  }
}
