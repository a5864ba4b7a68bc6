import type { Json, JsonObject } from "@/lib/domain/json";
import type { TokenChoice, WrittenToken } from "@/lib/domain/model";
import { asText, isNumeric, listAt, textAt, valueAt } from "@/lib/utils/json";

const ALTERNATIVES = 10;

/** Changes a Chat Completions body. llama-server refuses logprobs with tools in a stream. */
export function askForLogprobs(body: JsonObject): void {
  delete body.stream_options;
  Object.assign(body, { stream: false, logprobs: true, top_logprobs: ALTERNATIVES });
}

function choiceOf(entry: Json): TokenChoice {
  const logprob = valueAt(entry, "logprob");
  const probability = isNumeric(logprob) ? Math.exp(Number(asText(logprob))) : 0;
  return { text: textAt(entry, "token"), probability };
}

export function tokensOf(logprobs: Json[]): WrittenToken[] {
  return logprobs.map((entry) => ({
    ...choiceOf(entry),
    likeliest: listAt(entry, "top_logprobs").map(choiceOf),
  }));
}
