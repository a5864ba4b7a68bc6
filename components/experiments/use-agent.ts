import { useProject } from "@/components/project/store";
import { useAgentActivity } from "@/components/recorder/use-agent-activity";

type AgentChoice = {
  /** Set while `whetstone watch` or `serve --agent` names a command for this project. */
  command?: string;
  /** For a plan's `agent`. */
  agent?: true;
  isLoading: boolean;
};

/** Whether experiments run the user's own agent. They do while there is one, unless the user opts out. */
export function useAgent(): AgentChoice {
  const skipsAgent = useProject((state) => state.skipsAgent);
  const { command, isLoading } = useAgentActivity();
  return { command, agent: (command !== undefined && !skipsAgent) || undefined, isLoading };
}
