import type {
  LanguageModelV3StreamPart,
  SharedV3ProviderMetadata,
  SharedV3Warning,
} from "@ai-sdk/provider";
import type { JsonObject } from "@/lib/domain/json";
import { messageOf } from "@/lib/utils/errors";
import { stringifyJson, valueAt } from "@/lib/utils/json";
import { type Draft, type DraftCall, type DraftText, noteQuirk } from "./draft";

/** Gathers the SDK's stream into the draft, in the order in which parts began. */
export async function readParts(
  stream: ReadableStream<LanguageModelV3StreamPart>,
  draft: Draft,
): Promise<void> {
  const texts = new Map<string, DraftText>();
  const calls = new Map<string, DraftCall>();

  function startCall(id: string, name: string): DraftCall {
    const call: DraftCall = { type: "call", id, name, text: "" };
    calls.set(id, call);
    draft.parts.push(call);
    return call;
  }

  function take(part: LanguageModelV3StreamPart): void {
    switch (part.type) {
      case "text-start":
      case "reasoning-start":
      case "text-delta":
      case "reasoning-delta":
      case "text-end":
      case "reasoning-end": {
        const type = part.type.startsWith("text") ? "text" : "reasoning";
        let text = texts.get(type + part.id);
        if (!text || part.type.endsWith("start")) {
          text = { type, text: "" };
          texts.set(type + part.id, text);
          draft.parts.push(text);
        }
        keepState(text, part.providerMetadata);
        if ("delta" in part) text.text += part.delta;
        return;
      }
      case "tool-input-start":
        startCall(part.id, part.toolName).unfinished = true;
        return;
      case "tool-input-delta": {
        const call = calls.get(part.id);
        if (call) call.text += part.delta;
        return;
      }
      case "tool-call": {
        const call = calls.get(part.toolCallId) ?? startCall(part.toolCallId, part.toolName);
        calls.delete(part.toolCallId);
        // The SDK writes "{}" where nothing came, which would hide a call cut off at its start.
        if (call.text || part.input !== "{}") call.text = part.input;
        call.unfinished = false;
        keepState(call, part.providerMetadata);
        return;
      }
      case "stream-start":
        noteIgnoredSettings(draft, part.warnings);
        return;
      case "error":
        failToRead(draft, part.error);
        return;
      case "finish": {
        const { unified, raw } = part.finishReason;
        draft.usage = part.usage;
        // "other" with no reason given is how the SDK says that the stream merely stopped.
        if (unified === "other" && !raw) return;
        draft.finish ??= unified;
        draft.rawFinish ??= raw;
      }
    }
  }

  const reader = stream.getReader();
  for (let next = await reader.read(); !next.done; next = await reader.read()) take(next.value);
}

/** Providers' own errors never reach the SDK, so one from it means that it could not read a chunk. */
export function failToRead(draft: Draft, error: unknown): void {
  // Its complaint about a chunk lists every shape that it tried; the chunk itself says more.
  const chunk = valueAt(error, "value");
  const detail = chunk === undefined ? messageOf(error) : `It sent: ${stringifyJson(chunk)}`;
  const message = `The server's reply does not follow this provider's API. ${detail}`;
  draft.error ??= { kind: "server", message, retryable: false };
}

/** Later metadata wins: only a finished reasoning item holds its whole encrypted content. */
function keepState(part: DraftText | DraftCall, metadata?: SharedV3ProviderMetadata): void {
  for (const [provider, fields] of Object.entries(metadata ?? {})) {
    const given = Object.entries(fields).filter(([, value]) => value != null);
    const before = valueAt(part.state, provider) as JsonObject | undefined;
    const merged = { ...before, ...Object.fromEntries(given) } as JsonObject;
    part.state = { ...part.state, [provider]: merged };
  }
}

function noteIgnoredSettings(draft: Draft, warnings: SharedV3Warning[]): void {
  const ignored = warnings.flatMap((warning) =>
    warning.type === "unsupported" &&
    ["temperature", "toolChoice", "maxOutputTokens"].includes(warning.feature)
      ? [warning.details ?? `This model takes no ${warning.feature}.`]
      : [],
  );
  if (ignored.length > 0) noteQuirk(draft, "setting-ignored", ignored.join(" "));
}
