import type { LanguageModelV3ToolChoice } from "@ai-sdk/provider";
import type { JsonObject } from "@/lib/domain/json";
import type { Model, ModelError, ModelSettings, StepReply, StepRequest } from "@/lib/domain/model";
import { messageOf } from "@/lib/utils/errors";
import { parseJsonOrThrow, stringifyJson } from "@/lib/utils/json";
import { unmarkLongNumbers } from "../marked-numbers";
import { originOf, targetOf } from "../providers";
import { usageOf } from "../usage";
import { loadWire } from "../wires/load-wire";
import type { Exchange } from "../wires/wire";
import { buildPrompt } from "./build-prompt";
import {
  type Access,
  type Connection,
  connect,
  isModelError,
  maskKey,
  refusal,
} from "./connection";
import { doStream } from "./do-stream";
import { noteQuirk } from "./draft";
import { finishReply } from "./finish-reply";
import { readEvents } from "./read-events";
import { failToRead, readParts } from "./read-parts";
import { readRejectedCall } from "./rejected-call";
import { type Remedy, remedyFor } from "./remedies";
import { openDraft, shortenIfEndless, watchSilence } from "./reply-limits";
import { wireTools } from "./wire-tools";

const LONGEST_MESSAGE = 2_000;
/** Ends the SDK's part in a request, once the draft holds all that there is to know. */
const NOTHING_TO_READ = new Error("There is nothing left to read.");

/** A model behind an HTTP API, through the AI SDK's package for that API. */
export async function createRemoteModel(settings: ModelSettings, access: Access): Promise<Model> {
  const connection = settings.id.trim()
    ? connect(settings, access)
    : refusal("No model is chosen. Pick one from the provider's list, or type its id.");
  if (isModelError(connection)) return { step: async () => failed(connection) };
  const wire = await loadWire(settings.provider);
  const source = `${settings.provider} ${originOf(settings)}`;
  const learnt = new Set<Remedy>();

  const step = async (request: StepRequest): Promise<StepReply> => {
    const tools = wireTools(request.tools, targetOf(settings));
    const isForced = request.toolChoice !== "auto" && request.toolChoice !== "none";
    const remedies = new Set(learnt);
    const notices: StepReply["notices"] = [];
    if (tools.refusals.length > 0)
      noteQuirk({ notices }, "tool-not-sent", tools.refusals.join(" "));
    for (;;) {
      const draft = openDraft(notices, request.onDelta);
      const exchange: Exchange = { wire, settings, source, tools, remedies, draft };
      await exchangeOnce(exchange, connection, request);
      if (draft.error) draft.error = tidy(draft.error);
      readRejectedCall(exchange, request.messages);
      const isRefused = draft.parts.length === 0 && draft.error;
      const found = isRefused
        ? remedyFor(isRefused, { format: wire.format, isForced }, remedies)
        : undefined;
      if (!found || (await request.mayResend?.()) === false) {
        if (!draft.error) for (const remedy of remedies) learnt.add(remedy);
        // It overrides what the user asked for, so it is met, and shown, each time.
        learnt.delete("forced-choice-refused");
        return finishReply(exchange, request.messages, await usageOf(draft.usage, settings));
      }
      remedies.add(found.remedy);
      noteQuirk(draft, found.remedy, found.message);
    }
  };

  const tidy = <Item extends { message: string }>(item: Item): Item => ({
    ...item,
    message: maskKey(item.message, access).slice(0, LONGEST_MESSAGE),
  });

  return {
    async step(request) {
      const { error, ...reply } = await step(request).catch((cause) =>
        failed(refusal(`The request could not be made: ${messageOf(cause)}`)),
      );
      if (request.signal.aborted) {
        return {
          ...reply,
          notices: [],
          finish: "error",
          error: refusal("Stopped.", "interrupted"),
        };
      }
      return { ...reply, notices: reply.notices.map(tidy), ...(error && { error: tidy(error) }) };
    },
  };
}

function failed(error: ModelError): StepReply {
  return { parts: [], finish: "error", usage: {}, notices: [], error };
}

async function exchangeOnce(
  exchange: Exchange,
  connection: Connection,
  request: StepRequest,
): Promise<void> {
  const { wire, settings, tools, draft } = exchange;
  const silence = watchSilence(settings);
  let wasSent = false;

  async function send(url: string, init: RequestInit): Promise<Response> {
    const body: JsonObject = parseJsonOrThrow(unmarkLongNumbers(String(init.body)));
    wire.completeBody(body, exchange);
    request.onRequest(body);
    wasSent = true;
    const response = await connection.send(url, {
      method: "POST",
      headers: init.headers as Record<string, string>,
      body: stringifyJson(body),
      signal: AbortSignal.any([request.signal, silence.signal]),
    });
    if (isModelError(response)) draft.error = response;
    const rest =
      !isModelError(response) &&
      (await readEvents(response, draft, wire.readChunks(draft), silence.onBytes));
    if (!rest) throw NOTHING_TO_READ;
    return rest;
  }

  try {
    const options = {
      prompt: buildPrompt(request, exchange),
      tools: tools.placeholders,
      toolChoice: toolChoiceOf(request, exchange),
      temperature: settings.temperature,
      maxOutputTokens: settings.maxOutputTokens,
      providerOptions: wire.options?.(exchange),
    };
    await readParts(await doStream(exchange, connection.endpoint, options, send), draft);
  } catch (error) {
    if (!wasSent) throw error;
    if (error !== NOTHING_TO_READ) failToRead(draft, error);
  } finally {
    silence.end(draft);
  }
  shortenIfEndless(draft);
  wire.settle?.(draft);
}

function toolChoiceOf(
  { toolChoice }: StepRequest,
  { tools, remedies }: Exchange,
): LanguageModelV3ToolChoice | undefined {
  if (toolChoice === "none") return { type: "none" };
  if (toolChoice === "auto" || remedies.has("forced-choice-refused")) return undefined;
  if (toolChoice === "required") return { type: "required" };
  const tool = tools.list.find(({ toolId }) => toolId === toolChoice.toolId);
  if (!tool) throw new Error(`the forced tool ${toolChoice.toolId} is not among the tools sent.`);
  return { type: "tool", toolName: tool.name };
}
