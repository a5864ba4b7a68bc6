import type { StepReply } from "@/lib/domain/model";
import { classifyError } from "@/lib/models/classify-error";
import { originOf, targetOf } from "@/lib/models/providers";
import { connect, isModelError } from "@/lib/models/remote/connection";
import { findContextProblem, OLLAMA_FINGERPRINT } from "@/lib/models/remote/context-length";
import { finishReply } from "@/lib/models/remote/finish-reply";
import { toProviderTools } from "@/lib/models/requests/provider-tools";
import { PartialReply } from "@/lib/models/streams/partial-reply";
import { createBodyReader } from "@/lib/models/streams/read-stream";
import { usageOf } from "@/lib/models/usage";
import { maskEchoes } from "@/lib/trace/share/mask";
import { fromText, textAt } from "@/lib/utils/json";
import { outboundFetch } from "../network/outbound-fetch";
import type { ModelResponse } from "./middleware";
import type { OpenStep, ReadReply } from "./stitcher";

const MAX_ERROR_BYTES = 64 * 1024;
const MAX_MESSAGE_LENGTH = 2_000;

export type ReplyReader = {
  /** Returns whether the reply is over. */
  feed: (bytes: Uint8Array, time: number) => boolean;
  end: () => Promise<ReadReply>;
};

/** Reads a provider's response with the same readers as our own models use. */
export function createReplyReader(step: OpenStep, { status, headers }: ModelResponse): ReplyReader {
  const { format, model: settings, streamed, notices } = step.request;
  let now = 0;
  const { quoted } = step.keys;
  // A model that has read a key may repeat it in pieces, which could not be masked one by one.
  const storesDeltas = streamed && quoted.length === 0;
  const reply = new PartialReply([], (delta) => storesDeltas && step.addDelta(delta, now));
  const reader = status < 300 ? createBodyReader(format, reply) : undefined;
  let errorBody = Buffer.alloc(0);

  function readError(): void {
    const given = Object.entries(headers).map(([name, value]): [string, string] => [
      name,
      String(value),
    ]);
    const body = fromText(errorBody.toString());
    reply.error = classifyError({ status, headers: new Headers(given), body });
  }

  /** The agent has used this reply, so it stays a reply. Only Ollama cuts a prompt in silence. */
  async function noteContextProblem(): Promise<void> {
    const connection =
      reply.fingerprint === OLLAMA_FINGERPRINT && connect(settings, { fetch: outboundFetch });
    if (!connection || isModelError(connection)) return;
    // The agent may exit as soon as it has its reply, which must not end the check.
    const { signal } = new AbortController();
    const problem = await findContextProblem(
      { settings, reply },
      step.request.body,
      connection,
      signal,
    );
    if (problem) reply.noteQuirk("context-length", problem);
  }

  function withoutKeys<Item extends { message: string }>(item: Item): Item {
    return {
      ...item,
      message: maskEchoes(item.message, step.keys.all).slice(0, MAX_MESSAGE_LENGTH),
    };
  }

  return {
    feed(bytes, time) {
      now = time;
      if (!reader) {
        errorBody = Buffer.concat([errorBody, bytes]);
        return errorBody.length > MAX_ERROR_BYTES;
      }
      const endsWithFinish = format === "anthropic" || format === "responses";
      return reader.feed(bytes) || (endsWithFinish && reply.finish !== undefined);
    },

    async end() {
      if (reader) reader.end();
      else readError();
      reply.truncateIfTooLong();
      await noteContextProblem();
      const source = `${settings.provider} ${originOf(settings)}`;
      const tools = toProviderTools([], targetOf(settings));
      const usage = await usageOf(reply.usage, settings);
      const context = { reply, source, settings, tools, api: { format } };
      const finished = finishReply(context, step.uniqueId, usage);
      const quirks = finished.notices.filter(({ kind }) => streamed || kind !== "not-streamed");
      const whole: StepReply = {
        ...finished,
        parts: maskEchoes(finished.parts, quoted),
        notices: [...notices, ...quirks.map(withoutKeys)],
        error: finished.error && withoutKeys(finished.error),
      };
      const itemIds = reply.parts.map(({ state }) => textAt(state, "openai", "itemId"));
      return {
        reply: whole,
        callIds: reply.calls.map(({ id }) => id),
        otherIds: [reply.responseId ?? "", ...itemIds].filter(Boolean),
      };
    },
  };
}
