import type { ModelError } from "@/lib/domain/model";
import type { WireFormat } from "../providers";

export type Workaround = keyof typeof WORKAROUNDS;

type Rule = { formats?: WireFormat[]; refusal: RegExp; message: string };

/**
 * Refusals that a changed request gets past, in the order in which they are tried. Which models
 * refuse what changes too often to list, so each is learnt from the error itself.
 */
const WORKAROUNDS = {
  "forced-choice-refused": {
    refusal: /tool[_ ]choice/i,
    message: "This model refuses a forced tool choice, so it was left to choose.",
  },
  "thinking-prefix-changed": {
    formats: ["anthropic"],
    refusal: /bound to a different|prefix_mismatch/i,
    message:
      "Earlier thinking is bound to the prompt and tools that it was written under, which have changed. The provider was told to drop it.",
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
    message: "The server refuses to be asked for token counts, so they may be missing.",
  },
} satisfies Record<string, Rule>;

export function findWorkaround(
  error: ModelError,
  { format, isForced }: { format: WireFormat; isForced: boolean },
  tried: ReadonlySet<Workaround>,
): { workaround: Workaround; message: string } | undefined {
  if (error.kind !== "bad-request" || !error.status) return undefined;
  const found = (Object.entries(WORKAROUNDS) as [Workaround, Rule][]).find(
    ([workaround, { formats, refusal }]) =>
      (isForced || workaround !== "forced-choice-refused") &&
      !tried.has(workaround) &&
      (formats?.includes(format) ?? true) &&
      refusal.test(error.message),
  );
  return (
    found && { workaround: found[0], message: `${found[1].message} It said: ${error.message}` }
  );
}
