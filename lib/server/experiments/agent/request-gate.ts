import { once } from "node:events";
import { MODEL_TIMEOUT_MS } from "@/lib/domain/guard-presets";
import { LIMITS } from "@/lib/domain/limits";
import type { CallPart } from "@/lib/domain/message";
import type { Model, ModelSettings, StepReply, StepRequest } from "@/lib/domain/model";
import type { RunSetup } from "@/lib/domain/run";
import { formatDuration } from "@/lib/trace/format";
import { readConversation, type SentConversation } from "@/lib/trace/transcripts/read-request";
import { InputError, messageOf } from "@/lib/utils/errors";
import { isObject } from "@/lib/utils/json";
import type { Middleware, ModelRequest, ModelResponse, Send } from "../../recorder/middleware";
import { errorResponse, isRedirect } from "../../recorder/proxy";
import { createSetupReader } from "../../recorder/sent-setup";
import type { SubjectInput } from "../subject";

/** Calls that an agent would run, and that our readers do not return as calls. */
const UNREAD_CALL =
  /"type":\s*"(?:custom|(?:custom_tool|local_shell|shell|computer|apply_patch)_call)"|"function_call":\s*\{/;

const UNREAD_REPLY: StepReply = { parts: [], finish: "error", usage: {}, notices: [] };

/** One request of the agent, as the model gets it. */
export type SentRequest = {
  request: ModelRequest;
  setup: RunSetup;
  conversation: SentConversation;
};

export type GateOptions = Pick<SubjectInput, "meter"> & {
  /** The user's settings for the agent's model. */
  settings: Pick<ModelSettings, "price" | "timeoutMs">;
  /** The request is not sent if this aborts `signal` or throws. */
  onRequest: (sent: SentRequest) => void | Promise<void>;
  /** Whether the agent may get a call to this tool. Left out, it may get every reply. */
  mayRun?: (toolId: string) => boolean;
  /** Gets the ids of the tools that the agent may not run. It must abort `signal`. */
  onWithheld: (toolIds: string[]) => undefined;
  /** Gets the reason why the agent cannot be tested. It must abort `signal`. */
  onError: (reason: string) => undefined;
  /** Once this aborts, no request is sent and no reply is delivered. */
  signal: AbortSignal;
};

type Exchanged = { response: ModelResponse & { body: Uint8Array[] }; reply?: StepReply };

/** Reads the whole response, so that it can be checked before the agent gets its first byte. */
async function exchange(
  request: ModelRequest,
  next: Send,
  onChunk: () => void,
): Promise<Exchanged> {
  const response = await next(request);
  const body: Uint8Array[] = [];
  let length = 0;
  try {
    for await (const chunk of response.body) {
      onChunk();
      body.push(chunk);
      length += chunk.length;
      if (length > LIMITS.replyBytes) break;
    }
  } catch {
    // The recorded reply says that the connection broke.
  }
  return { response: { ...response, body }, reply: await response.recorded };
}

/** We read only the first choice, and only a reply that comes in this response. */
function checkRepliesAreReadable({ body }: ModelRequest): void {
  const choices = isObject(body.generationConfig) ? body.generationConfig.candidateCount : body.n;
  if (body.background !== true && !(typeof choices === "number" && choices > 1)) return;
  throw new InputError(
    "The agent asks for several replies at once, or for one in the background, so its calls cannot be checked before it runs them.",
  );
}

/** The middleware through which each model call of an agent under test passes. */
export function createRequestGate(options: GateOptions): Middleware {
  const { mayRun, signal } = options;
  const readSetup = createSetupReader();

  /** Sends the request within the budget. Gives nothing if it was not sent. */
  async function send(sent: SentRequest, next: Send): Promise<Exchanged | undefined> {
    const { request, setup, conversation } = sent;
    const { timeoutMs = MODEL_TIMEOUT_MS } = options.settings;
    let exchanged: Exchanged | undefined;
    const model: Model = {
      async step({ onRequest }) {
        if (signal.aborted) return UNREAD_REPLY;
        onRequest(request.body);
        const reason = `The provider sent nothing for ${formatDuration(timeoutMs)}.`;
        const silence = setTimeout(options.onError, timeoutMs, reason);
        exchanged = await exchange(request, next, () => silence.refresh()).finally(() =>
          clearTimeout(silence),
        );
        return exchanged.reply ?? UNREAD_REPLY;
      },
    };
    const step: StepRequest = {
      system: setup.system,
      messages: [
        ...conversation.earlierMessages(),
        { role: "user", text: conversation.question ?? "" },
      ],
      tools: setup.tools,
      toolChoice: "auto",
      signal: AbortSignal.any([signal, request.signal]),
      onRequest: () => {},
      onDelta: () => {},
    };
    await options.meter(model, request.model).step(step);
    return exchanged;
  }

  /** Gives nothing if the agent must not get the reply. */
  function check(
    { response, reply }: Exchanged,
    { overlay }: ModelRequest,
  ): ModelResponse | undefined {
    const location = String(response.headers.location ?? "");
    if (isRedirect(response.status) && URL.canParse(location)) {
      return options.onError(
        `The provider redirects to ${new URL(location).origin}, where the agent's calls could not be checked. Make that the agent's base URL.`,
      );
    }
    if (!mayRun || response.status >= 300) return response;
    // An SDK may run the calls that came before the break, so it gets only the error.
    if (!reply || reply.error) {
      return errorResponse(502, reply?.error?.message ?? "Whetstone could not read the reply.");
    }
    if (UNREAD_CALL.test(Buffer.concat(response.body).toString())) {
      return options.onError(
        "The model made a call that is not a function call. It cannot be graded, and it was kept from the agent.",
      );
    }
    const toolIds = reply.parts
      .filter((part): part is CallPart => part.type === "call")
      .map(({ name }) => overlay?.toolIds?.get(name) ?? name);
    return toolIds.every(mayRun)
      ? response
      : options.onWithheld(toolIds.filter((id) => !mayRun(id)));
  }

  async function pass(given: ModelRequest, next: Send): Promise<ModelResponse | undefined> {
    const request = { ...given, model: { ...given.model, price: options.settings.price } };
    if (mayRun) checkRepliesAreReadable(request);
    const conversation = readConversation(request.body);
    const sent = { request, conversation, setup: readSetup(request, conversation).setup };
    await options.onRequest(sent);
    const exchanged = signal.aborted ? undefined : await send(sent, next);
    return exchanged && !signal.aborted ? check(exchanged, request) : undefined;
  }

  return async (request, next) => {
    const response =
      !signal.aborted &&
      (await pass(request, next).catch((error: unknown) => options.onError(messageOf(error))));
    if (response) return response;
    // The agent is being stopped. An answer would only make it retry, or run its error handling.
    if (!request.signal.aborted) await once(request.signal, "abort");
    return errorResponse(400, "Whetstone has ended this trial.");
  };
}
