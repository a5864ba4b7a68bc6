import { createContext } from "react";
import type { RunView } from "@/lib/domain/run";
import { lastAnswer } from "@/lib/trace/fork";
import { questionOf } from "@/lib/trace/timeline/timeline";

/** A fork's events count its steps from 1. On screen it goes on from the steps that it reuses. */
export const StepsBeforeContext = createContext(0);

export function stepsBefore(run: RunView, conversation: RunView[]): number {
  if (questionOf(run.events) !== undefined) return 0;
  return lastAnswer(conversation.slice(0, conversation.indexOf(run)))
    .flatMap(({ events }) => events)
    .filter(({ type }) => type === "step-start").length;
}
