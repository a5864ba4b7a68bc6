import type { Cause, Explanation, Measure, Odds, WhySpending } from "@/lib/domain/why";
import { formatCost } from "@/lib/trace/format";
import { code, listed, plural } from "@/lib/utils/phrases";

// The browser and the command line word an explanation alike. Names are in `backticks`.

export const MEASURE_TEXTS: Record<Measure, string> = {
  probability: "The model's own probabilities, from the tokens of its reply.",
  score:
    "Shares of the built-in matcher's keyword scores. They are not probabilities, and say nothing of an LLM.",
  choice: "This model gives no probabilities, so only what changes its choice shows.",
};

export const UNSTEADY_TEXT =
  "Asked the same again, the model chose differently, so these causes may be chance.";

export function callText(called: string | null): string {
  return called === null ? "no tool" : code(called);
}

export function oddsLabel({ tools }: Odds): string {
  if (tools.length === 0) return "No call";
  return tools.length > 2 ? `One of ${tools.length} tools` : listed(tools, "or");
}

export function placeText({ kind, tool, parameter, text }: Cause): string {
  if (tool === null) return "In the system prompt";
  if (kind === "tool") return `That ${code(tool)} is offered`;
  if (kind === "name") return `The name ${code(tool)}`;
  if (kind === "parameter") return `The parameter ${code(text)} of ${code(tool)}`;
  return `In ${code(parameter === undefined ? tool : `${tool}.${parameter}`)}`;
}

/** Empty if the model makes the same choice without it. */
export function withoutText({ without, isJoint }: Cause, called: string | null): string {
  if (without === called) return "";
  return `Without ${isJoint ? "it and the others that say so" : "it"}, the model calls ${callText(without)}.`;
}

export function effectText(effect: number, measure: Measure): string {
  return measure === "choice" ? "decides" : plural(Math.round(effect * 100), "point");
}

export function nothingFoundText({ measure, stopped }: Explanation): string {
  if (stopped) return "No cause was found so far.";
  return `No single sentence, parameter or name ${measure === "choice" ? "changes the choice" : "moves the choice by two points"}.`;
}

export function spendingText({ modelCalls, costUsd, cached }: WhySpending): string {
  return [
    modelCalls > 0 && plural(modelCalls, "model call"),
    costUsd > 0 && `about ${formatCost(costUsd)}`,
    cached > 0 && plural(cached, "cached answer"),
  ]
    .filter(Boolean)
    .join(", ");
}
