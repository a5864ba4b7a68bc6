import { z } from "zod";
import type { Json } from "./json";
import type { AssistantPart, Message } from "./message";
import type { Notice } from "./notice";
import { REASONING_LEVELS } from "./reasoning";
import type { ToolSpec } from "./tool";

export const Provider = z.enum([
  "builtin",
  "local",
  "openai",
  "openai-chat",
  "anthropic",
  "google",
  "compatible",
  "ollama",
  "lmstudio",
  "llamacpp",
  "openrouter",
  "azure",
  "bedrock",
  "vertex",
]);
export type Provider = z.infer<typeof Provider>;

export const ToolChoice = z.union([
  z.enum(["auto", "required", "none"]),
  z.object({ toolId: z.string() }),
]);
export type ToolChoice = z.infer<typeof ToolChoice>;

/** How Anthropic searches deferred tools. OpenAI has one way, which either value asks for. */
export const ToolSearch = z.enum(["bm25", "regex"]);
export type ToolSearch = z.infer<typeof ToolSearch>;

/** In US dollars for a million tokens. */
export const Price = z.object({
  input: z.number().nonnegative(),
  output: z.number().nonnegative(),
});
export type Price = z.infer<typeof Price>;

/** Never holds a key: the server finds one by the endpoint's origin. What is left out is not sent. */
export const ModelSettings = z.object({
  provider: Provider,
  id: z.string(),
  baseUrl: z.string().optional(),
  temperature: z.number().min(0).max(2).optional(),
  maxOutputTokens: z.int().positive().optional(),
  parallelToolCalls: z.boolean().optional(),
  strict: z.boolean().optional(),
  /** Defers the tools, so that the model finds them through the provider's own search. */
  toolSearch: ToolSearch.optional(),
  reasoning: z.enum(REASONING_LEVELS).optional(),
  toolChoice: ToolChoice.optional(),
  /** How long the provider may send nothing. Left out, `MODEL_TIMEOUT_MS`. */
  timeoutMs: z.number().positive().optional(),
  /** Given by the user, and used in place of the list price. It is never sent. */
  price: Price.optional(),
});
export type ModelSettings = z.infer<typeof ModelSettings>;

/** What the provider did not report is left out, never zero. */
export const Usage = z.object({
  inputTokens: z.number().optional(),
  outputTokens: z.number().optional(),
  /** Of the input, those read from the provider's prompt cache, and those written to it. */
  cachedTokens: z.number().optional(),
  cacheWriteTokens: z.number().optional(),
  reasoningTokens: z.number().optional(),
  costUsd: z.number().optional(),
});
export type Usage = z.infer<typeof Usage>;

export const Finish = z.enum([
  "stop",
  "tool-calls",
  "length",
  "content-filter",
  "error",
  "cancelled",
  "other",
]);
export type Finish = z.infer<typeof Finish>;

export const ModelError = z.object({
  kind: z.enum([
    "rate-limit",
    "quota",
    "auth",
    "bad-request",
    "not-found",
    "context-length",
    "overloaded",
    "server",
    "network",
    "interrupted",
    "timeout",
    "endless-reply",
    "run-time-limit",
  ]),
  /** The provider's own words, where it gave any. */
  message: z.string(),
  retryable: z.boolean(),
  status: z.number().optional(),
  retryAfterMs: z.number().optional(),
});
export type ModelError = z.infer<typeof ModelError>;

export const Delta = z.object({
  part: z.enum(["text", "reasoning", "arguments"]),
  text: z.string(),
  /** For `arguments`: the call's position among the step's calls, and its name once known. */
  call: z.number().optional(),
  name: z.string().optional(),
});
export type Delta = z.infer<typeof Delta>;

export type StepRequest = {
  system: string;
  messages: Message[];
  tools: ToolSpec[];
  toolChoice: ToolChoice;
  /**
   * What later requests will probably repeat: the tools and system prompt, or the messages too. A write
   * to a prompt cache costs extra, so only this is cached.
   */
  repeats?: "tools" | "conversation";
  signal: AbortSignal;
  /** The body exactly as it is sent. */
  onRequest: (body: Json) => void;
  onDelta: (delta: Delta) => void;
  /** Ask for `tokens`. Only Chat Completions has them, and its reply is then not streamed. */
  logprobs?: boolean;
  /** Asked before a request that the provider refused is sent again in another form. */
  mayResend?: () => Promise<boolean>;
};

/** A token that the model wrote or could have written, with its probability from 0 to 1. */
export type TokenChoice = { text: string; probability: number };
export type WrittenToken = TokenChoice & { likeliest: TokenChoice[] };

export type StepReply = {
  /** With an `error`, whatever had arrived by then. */
  parts: AssistantPart[];
  finish: Finish;
  rawFinish?: string;
  usage: Usage;
  notices: Notice[];
  /** If they were asked for, and the server gave them. */
  tokens?: WrittenToken[];
  error?: ModelError;
};

/** One request and its reply. It never retries and never rejects: failure is part of the reply. */
export type Model = { step: (request: StepRequest) => Promise<StepReply> };
