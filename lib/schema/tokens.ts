import type { Json } from "@/lib/domain/json";
import type { ToolSpec } from "@/lib/domain/tool";
import { memoized } from "@/lib/utils/collections";
import { stringifyJson } from "@/lib/utils/json";

/** Words, groups of digits, runs of punctuation, and characters outside ASCII. */
const PIECE = /[A-Z]?[a-z]{1,10}|[A-Z]{1,4}|\d{1,3}|[!-/:-@[-`{-~]{1,4}|\S/gu;
/** Fitted to the o200k tokenizer on real tool definitions. */
const TOKENS_PER_PIECE = 0.97;

/** An estimate of the tokens in a value's JSON. Each provider has its own tokenizer and its own format for tools. */
export function estimateTokens(value: Json): number {
  return Math.round((stringifyJson(value).match(PIECE)?.length ?? 0) * TOKENS_PER_PIECE);
}

/** The same for a tool as it is written, before any provider's conversion. */
export const estimateToolTokens = memoized(({ name, description, inputSchema }: ToolSpec): number =>
  estimateTokens({ name, description, inputSchema }),
);
