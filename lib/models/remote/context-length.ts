import type { Json, JsonObject } from "@/lib/domain/json";
import type { ModelSettings } from "@/lib/domain/model";
import { estimateTokens } from "@/lib/schema/tokens";
import { listAt, parseJson, stringifyJson, textAt } from "@/lib/utils/json";
import { plural } from "@/lib/utils/phrases";
import type { StepContext } from "../requests/request-format";
import { countAt } from "../usage";
import { fatalError, isModelError, type ModelConnection } from "./connection";

type LocalServer = "ollama" | "llamacpp" | "lmstudio";
type Answered = Pick<StepContext, "settings" | "reply">;
/** The tokens that the server read (0 if it does not say), that we sent by our estimate, and that fit. */
type Counts = { read: number; estimate: number; limit: number };
type Ask = (path: string, body?: Json) => Promise<Json | undefined>;

export const OLLAMA_FINGERPRINT = "fp_ollama";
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
}: Answered): LocalServer | undefined {
  if (fingerprint === OLLAMA_FINGERPRINT) return "ollama";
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
  const parts = listAt(message, "content");
  return {
    role: textAt(message, "role"),
    content: textAt(message, "content") || parts.map((part) => textAt(part, "text")).join(""),
    thinking: textAt(message, "reasoning"),
    tool_calls: listAt(message, "tool_calls").map((call) => ({
      function: {
        name: textAt(call, "function", "name"),
        arguments: parseJson(textAt(call, "function", "arguments")) ?? {},
      },
    })),
  };
}

/** For a server that cannot be asked. */
function looksCut({ read, estimate, limit }: Counts): boolean {
  if (read === 0 || read > limit) return false;
  return read === limit || estimate > Math.max(limit, read * SURELY_CUT_FACTOR);
}

/**
 * Ollama drops the oldest messages until the prompt fits, then cuts what is still too long, and its
 * `/v1` says nothing of either. Its own API can be told to refuse instead, so a prompt that may have
 * been cut is sent there once more, for one token.
 */
async function wasCutByOllama(body: JsonObject, counts: Counts, ask: Ask): Promise<boolean> {
  const { read, estimate, limit } = counts;
  if (read <= limit && estimate > limit * SURELY_CUT_FACTOR) return true;
  const messages = listAt(body, "messages");
  const longest = Math.max(...messages.map(estimateTokens)) * MOST_TOKENS_FACTOR;
  // Newer versions cut a prompt to half the context.
  const isHalf = Math.abs(read - limit / 2) < 64 && estimate * MOST_TOKENS_FACTOR > limit;
  if ((read || estimate * MOST_TOKENS_FACTOR) + longest < limit && !isHalf) return false;
  const answer = await ask("/api/chat", {
    model: body.model ?? "",
    messages: messages.map(toOllamaMessage),
    tools: listAt(body, "tools"),
    ...(body.reasoning_effort === "none" && { think: false }),
    truncate: false,
    stream: false,
    options: { num_predict: 1 },
  });
  const error = textAt(answer, "error");
  // Older versions know no `truncate`, and only a prompt that fills the context gives them away.
  return error ? error === "context-length" || looksCut(counts) : read === limit;
}

function remedyFor(server: LocalServer, estimate: number, limit = 0): string {
  const enough = Math.max(estimate * 1.5, limit * 2, 8192);
  return REMEDIES[server](2 ** Math.ceil(Math.log2(enough)));
}

const estimatePrompt = ({ messages = [], tools = [] }: JsonObject): number =>
  estimateTokens([messages, tools]);

/** If a local server's context was too short for a reply that it gave all the same, says so. */
export async function findContextProblem(
  context: Answered,
  body: JsonObject,
  connection: ModelConnection,
  signal: AbortSignal,
): Promise<string | undefined> {
  const { reply, settings } = context;
  const server = localServerOf(context);
  if (!server || reply.error) return undefined;
  const { input: read = 0, output = 0 } = reply.usage ?? {};
  const estimate = estimatePrompt(body);
  const ranOut = reply.finish === "length" && output !== body.max_tokens;
  const isOllama = server === "ollama" && (reply.fingerprint || estimate > OLLAMA_DEFAULT / 2);
  if (!isOllama && !(ranOut && reply.fingerprint)) return undefined;

  const ask = ownApi(connection, signal);
  const limit = await contextOf(server, settings.id, ask);
  const counts = { read, estimate, limit: limit || OLLAMA_DEFAULT };
  const ofTokens = `context of ${limit ? "" : "probably "}${plural(counts.limit, "token")}`;
  const remedy = remedyFor(server, estimate, counts.limit);
  if (isOllama && (limit ? await wasCutByOllama(body, counts, ask) : looksCut(counts))) {
    return `Ollama cut the prompt to fit its ${ofTokens}, so the model did not see all of it. ${remedy}`;
  }
  // A reply that is longer than its prompt more likely never ends, which is the model's fault.
  if (!limit || read + output < limit || read < output) return undefined;
  return `The prompt left too little of the server's ${ofTokens} for the reply. ${remedy}`;
}

/** Fails a step that a local server's context was too short for, since the model is not to blame. */
export async function checkContextLength(
  context: Answered,
  body: JsonObject,
  connection: ModelConnection,
  signal: AbortSignal,
): Promise<void> {
  const { reply } = context;
  const server = localServerOf(context);
  if (server && reply.error?.kind === "context-length") {
    const said = reply.error.message.replace(/\.$/, "");
    reply.error.message = `${said}. ${remedyFor(server, estimatePrompt(body))}`;
  }
  const problem = await findContextProblem(context, body, connection, signal);
  if (problem) reply.error = fatalError(problem, "context-length");
}
