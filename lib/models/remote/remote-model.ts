import type { Model, ModelError, ModelSettings, StepReply, StepRequest } from "@/lib/domain/model";
import { messageOf } from "@/lib/utils/errors";
import { stringifyRequest } from "@/lib/utils/request-json";
import { createCallIdGenerator } from "../call-ids";
import { askForLogprobs, tokensOf } from "../logprobs";
import { hasToolSearch, originOf, targetOf } from "../providers";
import { buildRequest } from "../requests/build-request";
import { loadRequestFormat } from "../requests/load-request-format";
import { toProviderTools } from "../requests/provider-tools";
import type { StepContext } from "../requests/request-format";
import { findWorkaround, type Workaround } from "../requests/workarounds";
import { PartialReply } from "../streams/partial-reply";
import { readStream } from "../streams/read-stream";
import { withToolSearch } from "../tool-search";
import { usageOf } from "../usage";
import {
  connect,
  fatalError,
  isModelError,
  type ModelAuth,
  type ModelConnection,
  maskKey,
} from "./connection";
import { checkContextLength } from "./context-length";
import { finishReply } from "./finish-reply";
import { startIdleTimeout } from "./idle-timeout";
import { readRejectedCall } from "./rejected-call";

const MAX_MESSAGE_LENGTH = 2_000;
const USE_RESPONSES = " Whetstone's provider `openai` uses /v1/responses.";

/** A model behind an HTTP API. The AI SDK builds each request; we send it and read the response. */
export async function createRemoteModel(settings: ModelSettings, auth: ModelAuth): Promise<Model> {
  const connection = settings.id.trim()
    ? connect(settings, auth)
    : fatalError("No model is chosen. Pick one from the provider's list, or type its id.");
  if (isModelError(connection)) return { step: async () => failed(connection) };
  const api = await loadRequestFormat(settings);
  const source = `${settings.provider} ${originOf(settings)}`;
  const knownWorkarounds = new Set<Workaround>();

  const step = async (request: StepRequest): Promise<StepReply> => {
    const tools = toProviderTools(withToolSearch(request.tools, settings), targetOf(settings));
    const isForced = request.toolChoice !== "auto" && request.toolChoice !== "none";
    const workarounds = new Set(knownWorkarounds);
    const notices: StepReply["notices"] = [];
    for (;;) {
      const reply = new PartialReply(notices, request.onDelta);
      if (tools.omitted) reply.noteQuirk("tool-not-sent", tools.omitted);
      if (settings.toolSearch && !hasToolSearch(settings)) {
        reply.noteQuirk(
          "tool-search-ignored",
          "This API has no tool search, so the model saw every tool.",
        );
      }
      const context: StepContext = { api, settings, source, tools, workarounds, reply };
      await sendAndRead(request, context, connection);
      if (reply.error) reply.error = sanitize(reply.error);
      if (reply.error?.message.includes("use /v1/responses")) reply.error.message += USE_RESPONSES;
      readRejectedCall(context, request.messages);
      const refusalError = reply.parts.length === 0 && reply.error;
      const found = refusalError
        ? findWorkaround(refusalError, { format: api.format, isForced, settings }, workarounds)
        : undefined;
      if (!found || (await request.mayResend?.()) === false) {
        if (!reply.error) for (const workaround of workarounds) knownWorkarounds.add(workaround);
        // This workaround overrides the user's setting, so every step tries that setting first.
        knownWorkarounds.delete("forced-choice-refused");
        const uniqueId = createCallIdGenerator(request.messages);
        const finished = finishReply(context, uniqueId, await usageOf(reply.usage, settings));
        return request.logprobs ? { ...finished, tokens: tokensOf(reply.logprobs) } : finished;
      }
      workarounds.add(found.workaround);
      reply.noteQuirk(found.workaround, found.message);
    }
  };

  const sanitize = <Item extends { message: string }>(item: Item): Item => ({
    ...item,
    message: maskKey(item.message, auth).slice(0, MAX_MESSAGE_LENGTH),
  });

  return {
    async step(request) {
      const { error, ...reply } = await step(request).catch((cause) =>
        failed(fatalError(`The request could not be made: ${messageOf(cause)}`)),
      );
      if (request.signal.aborted) {
        const stopped = fatalError("Stopped.", "interrupted");
        return { ...reply, notices: [], finish: "error", error: stopped };
      }
      const notices = reply.notices.map(sanitize);
      return { ...reply, notices, ...(error && { error: sanitize(error) }) };
    },
  };
}

function failed(error: ModelError): StepReply {
  return { parts: [], finish: "error", usage: {}, notices: [], error };
}

async function sendAndRead(
  step: StepRequest,
  context: StepContext,
  connection: ModelConnection,
): Promise<void> {
  const { api, settings, reply } = context;
  const { url, headers, body } = await buildRequest(step, context, connection.endpoint);
  if (step.logprobs && api.format === "chat") askForLogprobs(body);
  const timeout = startIdleTimeout(settings.timeoutMs);
  const signal = AbortSignal.any([step.signal, timeout.signal]);
  try {
    do {
      const { continuationToken } = reply;
      const sent = continuationToken ? { ...body, continuationToken } : body;
      reply.continuationToken = undefined;
      step.onRequest(sent);
      const init = { method: "POST", headers, body: stringifyRequest(sent), signal };
      const response = await connection.send(url, init);
      if (isModelError(response)) reply.error = response;
      else
        await readStream(
          api.toServerSentEvents?.(response) ?? response,
          api.format,
          reply,
          timeout,
        );
    } while (reply.continuationToken && !reply.error);
  } finally {
    const timeoutError = timeout.stop();
    if (timeoutError && !reply.finish) reply.error = timeoutError;
  }
  reply.truncateIfTooLong();
  await checkContextLength(context, body, connection, step.signal);
}
