import type { ModelError, ModelSettings } from "@/lib/domain/model";
import type { ApiFormat } from "../providers";

export type Workaround = keyof typeof WORKAROUNDS;

type Refused = { format: ApiFormat; isForced: boolean; settings: ModelSettings };

type WorkaroundRule = {
  formats?: ApiFormat[];
  /** Left out, it applies to any request. */
  applies?: (request: Refused) => boolean;
  refusal: RegExp;
  message: string;
};

export const REASONING_OFF =
  "Over Chat Completions this model takes tools only with reasoning off, so it was turned off. The provider `openai` allows both.";

/**
 * Errors that a changed request can avoid, in the order in which we try them. Which model rejects
 * what changes too often to list, so each case is recognized from the error message.
 */
const WORKAROUNDS = {
  "forced-choice-refused": {
    applies: ({ isForced }) => isForced,
    refusal: /tool[_ ]?choice/i,
    message: "This model rejects a forced tool choice, so the request was sent without one.",
  },
  "thinking-prefix-changed": {
    formats: ["anthropic"],
    refusal: /bound to a different|prefix_mismatch/i,
    message:
      "The prompt or the tools have changed since the earlier thinking was written, so the provider was told to drop that thinking.",
  },
  "signature-missing": {
    formats: ["chat"],
    refusal: /missing.{0,20}thought_signature/i,
    message: "Earlier calls have no thought signature, so the documented placeholder was sent.",
  },
  "reasoning-off": {
    formats: ["chat"],
    // A level that the user chose is never replaced, or the results would be those of another one.
    applies: ({ settings }) => !settings.reasoning,
    refusal: /tools with reasoning_effort are not supported/i,
    message: REASONING_OFF,
  },
  "reasoning-missing": {
    formats: ["chat"],
    refusal:
      /reasoning_content.{0,40}(must be passed back|is missing)|missing .?reasoning_content/i,
    message: "Earlier turns have no reasoning, so they were sent with an empty one.",
  },
  "effort-refused": {
    formats: ["chat", "responses"],
    applies: ({ settings }) => settings.reasoning !== undefined,
    refusal:
      /does not support thinking|(unsupported parameter|unrecognized request argument).{0,20}reasoning.effort/i,
    message: "This model does not reason, so the reasoning setting was left out.",
  },
  "reasoning-refused": {
    refusal:
      /(invalid|corrupted).{0,20}signature|encrypted.content|reasoning(_content)?\W.{0,40}(unsupported|not permitted)/i,
    message: "The provider refused the earlier reasoning, so it was left out.",
  },
  "reasoning-hidden": {
    formats: ["responses", "gemini"],
    refusal:
      /reasoning.summar|thinking.{0,40}(not supported|only enabled)|not support.{0,20}thinking/i,
    message: "This model or account does not show its reasoning, so none was asked for.",
  },
  "max-tokens-renamed": {
    formats: ["chat"],
    refusal: /max_tokens.{0,80}max_completion_tokens/,
    message: "This model wants the output cap as `max_completion_tokens`, so it was sent as that.",
  },
  "temperature-refused": {
    applies: ({ settings }) => settings.temperature !== undefined,
    refusal: /unsupported (value|parameter): 'temperature'|temperature.? is deprecated/i,
    message: "This model takes no temperature, so none was sent.",
  },
  "cache-refused": {
    refusal: /cache_control|cachePoint|prompt caching/i,
    message: "This model or server has no prompt cache, so nothing was marked for one.",
  },
  "usage-refused": {
    formats: ["chat"],
    refusal: /stream_options|include_usage/,
    message: "The server rejects the option that asks for token counts, so they may be missing.",
  },
} satisfies Record<string, WorkaroundRule>;

export function findWorkaround(
  error: ModelError,
  request: Refused,
  tried: ReadonlySet<Workaround>,
): { workaround: Workaround; message: string } | undefined {
  // Bedrock answers a cache point that a model cannot use with 403.
  if (!error.status || (error.kind !== "bad-request" && error.status !== 403)) return undefined;
  const found = (Object.entries(WORKAROUNDS) as [Workaround, WorkaroundRule][]).find(
    ([workaround, { formats, applies, refusal }]) =>
      (applies?.(request) ?? true) &&
      !tried.has(workaround) &&
      (formats?.includes(request.format) ?? true) &&
      refusal.test(error.message),
  );
  if (!found) return undefined;
  const [workaround, { message }] = found;
  return { workaround, message: `${message} The provider said: ${error.message}` };
}
