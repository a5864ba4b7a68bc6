import { randomInt } from "node:crypto";
import { createResultCache } from "@/lib/agent/result-cache";
import type { TurnInput } from "@/lib/agent/turn";
import { createToolbox, type ToolboxOptions } from "@/lib/handlers/toolbox";

/** What is kept from one turn to the next: the state of the users' modules, and cached results. */
export type ConversationResources = Pick<TurnInput, "toolbox" | "cache"> & { close: () => void };

export function drawSeed(): number {
  return randomInt(2 ** 31);
}

export function openConversation(input: ToolboxOptions): ConversationResources {
  const toolbox = createToolbox(input);
  return { toolbox, cache: createResultCache(), close: () => toolbox.close() };
}
