import type { EventOf, Outcome } from "@/lib/domain/event";
import type { Json, JsonObject } from "@/lib/domain/json";

export type CallSuccess = { outcome: "ok"; value: Json };

export type CallFailure = Pick<
  EventOf<"call-end">,
  "issues" | "error" | "errorClass" | "mayHaveTakenEffect"
> & {
  outcome: Exclude<Outcome, "ok">;
  /** Written for the model: what went wrong and what it can do next. */
  message: string;
  didYouMean?: string[];
};

/** How a call ended. */
export type CallEnding = CallSuccess | CallFailure;

/** The tool result that is sent to the model. */
export function contentOf(ending: CallEnding): Json {
  if (ending.outcome === "ok") return ending.value;
  const { outcome, message, issues, didYouMean, error } = ending;
  const content: JsonObject = { error: outcome, message };
  if (issues) content.issues = issues;
  if (didYouMean) content.didYouMean = didYouMean;
  if (error?.status !== undefined) content.status = error.status;
  if (error?.code !== undefined) content.code = error.code;
  return content;
}
