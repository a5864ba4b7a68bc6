import { randomInt } from "node:crypto";
import { createResultCache } from "@/lib/agent/result-cache";
import { runTurn } from "@/lib/agent/run-turn";
import type { TurnInput } from "@/lib/agent/turn";
import { createToolbox, type ToolboxOptions } from "@/lib/handlers/toolbox";
import type { ModelKey } from "../keys/keys";
import { openModel } from "../providers/open-model";

/** What is kept from one turn to the next: the state of the users' modules, and cached results. */
export type ConversationResources = Pick<TurnInput, "toolbox" | "cache"> & { close: () => void };

type RunInput = Omit<TurnInput, "model" | "toolbox" | "cache"> & {
  conversation: ConversationResources;
  apiKey: ModelKey;
};

export function drawSeed(): number {
  return randomInt(2 ** 31);
}

export function openConversation(input: ToolboxOptions): ConversationResources {
  const toolbox = createToolbox(input);
  return { toolbox, cache: createResultCache(), close: () => toolbox.close() };
}

/** Runs one turn into a log, for the web app and the command line alike. It never rejects. */
export function executeRun({ conversation, apiKey, ...input }: RunInput): Promise<void> {
  const { toolbox, cache } = conversation;
  const model = openModel(input.setup.model, apiKey);
  return runTurn({ ...input, toolbox, cache, model });
}
