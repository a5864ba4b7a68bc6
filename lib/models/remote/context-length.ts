import type { Json, JsonObject } from "@/lib/domain/json";
import type { ModelSettings } from "@/lib/domain/model";
import { estimateTokens } from "@/lib/schema/tokens";
import { listAt, parseJson, stringifyJson, textAt } from "@/lib/utils/json";
import { plural } from "@/lib/utils/phrases";
import type { StepContext } from "../requests/request-format";
import { countAt } from "../usage";
import { fatalError, isModelError, type ModelConnection } from "./connection";

type LocalServer = "ollama" | "llamacpp" | "lmstudio";
type Ask = (path: string, body?: Json) => Promise<Json | undefined>;

/** What Ollama gives a model on a machine with less than 24 GiB of video memory. */
const OLLAMA_DEFAULT = 4096;
/** Tokenizers and chat templates differ, but none takes this many times our estimate. */
const MOST_TOKENS_FACTOR = 2;
/** Nor does one take so much less that a prompt this many times the context would fit. */
const SURELY_CUT_FACTOR = 1.5;
const TIMEOUT_MS = 60_000;

const REMEDIES: Record<LocalServer, (tokens: number) => string> = {
  ollama: (tokens) =>
    `Restart it with \`OLLAMA_CONTEXT_LENGTH=${tokens} ollama serve\`, or raise Context length in its app's settings, or \`num_ctx\` in the Modelfile if that sets one.`,
  llamacpp: (tokens) => `Restart \`llama-server\` with \`--ctx-size ${tokens}\`.`,
  lmstudio: (tokens) => `Load the model with \`lms load --context-length ${tokens}\`.`,
};

/** Ollama and llama.cpp name themselves in each reply, so they are known under `compatible` too. */
function localServerOf({
  settings: { provider },
  reply: { fingerprint = "" },
}: Pick<StepContext, "settings" | "reply">): LocalServer | undefined {
  if (fingerprint === "fp_ollama") return "ollama";
  if (/^b\d+-\w+$/.test(fingerprint)) return "llamacpp";
  return (["ollama", "llamacpp", "lmstudio"] as const).find((name) => name === provider);
}

/** Asks the server's own API, which stands beside `/v1`. A refusal is given as `{error: KIND}`. */
function ownApi(connection: ModelConnection, signal: AbortSignal): Ask {
  return async (path, body) => {
    const response = await connection.send(connection.endpoint.replace(/\/v1$/, "") + path, {
      method: body ? "POST" : "GET",
      body: body === undefined ? undefined : stringifyJson(body),
      signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]),
    });
    if (isModelError(response)) return { error: response.kind };
    return parseJson(await response.text().catch(() => ""));
  };
}

/** The context that the loaded model has, in tokens. 0 if the server does not say. */
async function contextOf(server: LocalServer, id: string, ask: Ask): Promise<number> {
  if (server === "lmstudio") return 0;
  if (server === "llamacpp") {
    return countAt(await ask("/props"), "default_generation_settings", "n_ctx");
  }
  const names = [id, `${id}:latest`].map((name) => name.trim().toLowerCase());
  const loaded = listAt(await ask("/api/ps"), "models");
  const model = loaded.find((each) => names.includes(textAt(each, "name").toLowerCase()));
  return countAt(model, "context_length");
}

/** The context of a model that a local server has loaded, if the server says. */
export async function findContextLength(
  { provider, id }: ModelSettings,
  connection: ModelConnection,
  signal: AbortSignal,
): Promise<{ server: LocalServer; tokens: number; remedy: string } | undefined> {
  for (const server of ["ollama", "llamacpp"] as const) {
    const mayBe =
      provider === server || (provider === "compatible" && connection.endpoint.startsWith("http:"));
    const tokens = mayBe && (await contextOf(server, id, ownApi(connection, signal)));
    if (tokens) return { server, tokens, remedy: REMEDIES[server](16_384) };
  }
  return undefined;
}

/** Ollama's own API takes a call's arguments as an object, and reasoning as `thinking`. */
function toOllamaMessage(message: Json): Json {
  return {
    role: textAt(message, "role"),
    content: textAt(message, "content"),
    thinking: textAt(message, "reasoning"),
    tool_calls: listAt(message, "tool_calls").map((call) => ({
      function: {
        name: textAt(call, "function", "name"),
        arguments: parseJson(textAt(call, "function", "arguments")) ?? {},
      },
    })),
  };
}

/**
 * Ollama drops the oldest messages until the prompt fits, then cuts what is still too long, and its
 * `/v1` says nothing of either. Its own API can be told to refuse instead, so a prompt that may have
 * been cut is sent there once more, for one token.
 */
async function wasCutByOllama(
  body: JsonObject,
  { read, estimate, limit }: { read: number; estimate: number; limit: number },
  ask: Ask,
): Promise<boolean> {
  if (read <= limit && estimate > limit * SURELY_CUT_FACTOR) return true;
  const messages = listAt(body, "messages");
  const longest = Math.max(...messages.map(estimateTokens)) * MOST_TOKENS_FACTOR;
  // Newer versions cut a prompt to half the context.
  const isHalf = Math.abs(read - limit / 2) < 64 && estimate * MOST_TOKENS_FACTOR > limit;
  if (read + longest < limit && !isHalf) return false;
  const answer = await ask("/api/chat", {
    model: body.model ?? "",
    messages: messages.map(toOllamaMessage),
    tools: listAt(body, "tools"),
    ...(body.reasoning_effort === "none" && { think: false }),
    truncate: false,
    stream: false,
    options: { num_predict: 1 },
  });
  // Older versions know no `truncate`, and only a prompt that fills the context gives them away.
  return textAt(answer, "error") === "context-length" || read === limit;
}

/** Fails a step that a local server's context was too short for, since the model is not to blame. */
export async function checkContextLength(
  context: StepContext,
  body: JsonObject,
  connection: ModelConnection,
  signal: AbortSignal,
): Promise<void> {
  const { reply, settings } = context;
  const server = localServerOf(context);
  if (!server) return;
  const { input: read = 0, output = 0 } = reply.usage ?? {};
  const estimate = estimateTokens([body.messages ?? [], body.tools ?? []]);
  const remedy = (limit = 0): string => {
    const enough = 2 ** Math.ceil(Math.log2(Math.max(estimate * 1.5, limit * 2, 8192)));
    return REMEDIES[server](enough);
  };
  if (reply.error?.kind === "context-length") {
    reply.error.message = `${reply.error.message.replace(/\.$/, "")}. ${remedy()}`;
  }
  if (reply.error) return;

  const ranOut = reply.finish === "length" && output !== settings.maxOutputTokens;
  const isOllama = server === "ollama" && (reply.fingerprint || estimate > OLLAMA_DEFAULT / 2);
  if (!isOllama && !(ranOut && reply.fingerprint)) return;
  const ask = ownApi(connection, signal);
  const told = await contextOf(server, settings.id, ask);
  // A server that read more than the default has a longer context, of a length that we don't know.
  const limit = told || (isOllama && read <= OLLAMA_DEFAULT ? OLLAMA_DEFAULT : 0);
  if (!limit) return;

  const ofTokens = `context of ${told ? "" : "probably "}${plural(limit, "token")}`;
  if (isOllama && (await wasCutByOllama(body, { read, estimate, limit }, ask))) {
    const message = `Ollama cut the prompt to fit its ${ofTokens}, so the model did not see all of it.`;
    reply.error = fatalError(`${message} ${remedy(limit)}`, "context-length");
  } else if (told && read + output >= limit && read > output) {
    // A reply that is longer than its prompt more likely never ends, which is the model's fault.
    const message = `The prompt left too little of the server's ${ofTokens} for the reply.`;
    reply.error = fatalError(`${message} ${remedy(limit)}`, "context-length");
  }
}
