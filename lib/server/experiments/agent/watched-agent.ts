import { hash } from "node:crypto";
import { InputError } from "@/lib/utils/errors";
import { stringifyJson } from "@/lib/utils/json";
import type { Recorder } from "../../recorder/recorder";

/** Only the command line sets one. No operation takes a command, and none is ever stored. */
export type WatchedAgent = NonNullable<Recorder["watched"]>;

/** A hash, since a command may hold a key, and a stored experiment must not be able to name one. */
export function agentHashOf({ command, folder }: WatchedAgent): string {
  return hash("sha256", stringifyJson([command, folder]));
}

export function watchedAgentOf(
  { watched }: Pick<Recorder, "watched">,
  projectId: string,
): WatchedAgent | undefined {
  return watched?.projectId === projectId ? watched : undefined;
}

/** An experiment that has begun gives its `agentHash`, and gets only the agent that it began with. */
export function requireAgent(
  recorder: Pick<Recorder, "watched">,
  projectId: string,
  agentHash?: string,
): WatchedAgent {
  const agent = watchedAgentOf(recorder, projectId);
  if (agent && (agentHash === undefined || agentHash === agentHashOf(agent))) return agent;
  const which = agentHash === undefined ? "your agent's command" : "the same command";
  throw new InputError(
    `This experiment runs your own agent, which only the command line can name. In the agent's folder, start \`whetstone serve --agent COMMAND\` with ${which}.`,
  );
}
