import type {
  LanguageModelV3Message,
  LanguageModelV3ToolResultPart,
  SharedV3ProviderOptions,
} from "@ai-sdk/provider";
import type { AssistantPart, CallPart, CallResult } from "@/lib/domain/message";
import type { StepRequest } from "@/lib/domain/model";
import { isObject, parseJson } from "@/lib/utils/json";
import { portableId } from "../call-ids";
import { markLongNumbers } from "../marked-numbers";
import type { AssistantMessage, StepContext } from "./request-format";
import { markSearchBlock, searchBlockOf, takesSearchBlocks } from "./search-blocks";

/** The conversation in a form that this provider accepts, even if another one wrote earlier turns. */
export function buildPrompt(
  { system, messages }: StepRequest,
  context: StepContext,
): LanguageModelV3Message[] {
  const { api, source, tools, workarounds, reply } = context;
  const keepsSearches = takesSearchBlocks(messages, context);
  const replayed = new Map<string, { toolCallId: string; toolName: string }>();

  function identify(call: CallPart, isOwn: boolean): { toolCallId: string; toolName: string } {
    const identity = {
      toolCallId: isOwn && api.callId.test(call.id) ? call.id : portableId(call.id),
      toolName: tools.bySpecName.get(call.name)?.name ?? portableName(call.wireName ?? call.name),
    };
    if (identity.toolCallId !== call.id)
      reply.noteQuirk(
        "call-ids-replaced",
        "Earlier calls were sent under other ids, which this provider accepts.",
      );
    replayed.set(call.id, identity);
    return identity;
  }

  function replay(part: AssistantPart): AssistantMessage["content"] {
    const search = searchBlockOf(part);
    if (search) return keepsSearches ? [{ type: "text", text: markSearchBlock(search) }] : [];
    const isOwn = part.providerState?.source === source;
    const keepsState = isOwn && !workarounds.has("reasoning-refused");
    const state = keepsState ? part.providerState?.state : undefined;
    const providerOptions = state as SharedV3ProviderOptions | undefined;
    if (part.type === "call") {
      const input = parseJson(part.arguments);
      // Servers that parse the history reject every later request once it contains invalid JSON.
      const valid = isObject(input) ? markLongNumbers(input) : {};
      return [{ type: "tool-call", ...identify(part, isOwn), input: valid, providerOptions }];
    }
    if (part.type === "reasoning" && !isOwn)
      reply.noteQuirk("foreign-reasoning", "Reasoning that another provider wrote was left out.");
    const isSent = part.type === "reasoning" ? keepsState : part.text.trim() !== "";
    return isSent ? [{ type: part.type, text: part.text, providerOptions }] : [];
  }

  function answer({ callId, name, isError, content }: CallResult): LanguageModelV3ToolResultPart {
    return {
      type: "tool-result",
      ...(replayed.get(callId) ?? { toolCallId: callId, toolName: name }),
      output:
        typeof content === "string"
          ? { type: isError ? "error-text" : "text", value: content }
          : { type: isError ? "error-json" : "json", value: markLongNumbers(content) },
    };
  }

  const prompt: LanguageModelV3Message[] = system.trim()
    ? [{ role: "system", content: system }]
    : [];
  for (const message of messages) {
    if (message.role === "user") {
      prompt.push({ role: "user", content: [{ type: "text", text: message.text }] });
    } else if (message.role === "tool") {
      prompt.push({ role: "tool", content: message.results.map(answer) });
    } else {
      const content = message.parts.flatMap(replay);
      // Most providers reject an assistant message with no text and no calls.
      if (content.every((part) => part.type === "reasoning")) continue;
      const turn: AssistantMessage = { role: "assistant", content };
      prompt.push(api.adaptAssistantMessage?.(turn, workarounds) ?? turn);
    }
  }
  return prompt;
}

/** Providers validate tool names in the history too, including names that the model made up. */
function portableName(name: string): string {
  return name
    .replace(/[^\w-]/g, "_")
    .replace(/^(?![A-Za-z_])/, "_")
    .slice(0, 64);
}
