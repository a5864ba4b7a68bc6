import type { ModelError } from "@/lib/domain/model";
import type { WireFormat } from "../providers";

export type Workaround = keyof typeof WORKAROUNDS;

type WorkaroundRule = { formats?: WireFormat[]; refusal: RegExp; message: string };

/**
 * Errors that a changed request can avoid, in the order in which we try them. Which model rejects
 * what changes too often to list, so each case is recognized from the error message.
 */
const WORKAROUNDS = {
  "forced-choice-refused": {
    refusal: /tool[_ ]choice/i,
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
  "usage-refused": {
    formats: ["chat"],
    refusal: /stream_options|include_usage/,
    message: "The server rejects the option that asks for token counts, so they may be missing.",
  },
} satisfies Record<string, WorkaroundRule>;

export function findWorkaround(
  error: ModelError,
  { format, isForced }: { format: WireFormat; isForced: boolean },
  tried: ReadonlySet<Workaround>,
): { workaround: Workaround; message: string } | undefined {
  if (error.kind !== "bad-request" || !error.status) return undefined;
  const found = (Object.entries(WORKAROUNDS) as [Workaround, WorkaroundRule][]).find(
    ([workaround, { formats, refusal }]) =>
      (isForced || workaround !== "forced-choice-refused") &&
      !tried.has(workaround) &&
      (formats?.includes(format) ?? true) &&
      refusal.test(error.message),
  );
  if (!found) return undefined;
  const [workaround, { message }] = found;
  return { workaround, message: `${message} The provider said: ${error.message}` };
}
