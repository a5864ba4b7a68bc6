import { useQuery } from "@tanstack/react-query";
import { queries } from "@/components/api/client";
import { useProject } from "@/components/project/store";

export type AgentChoice = {
  /** Set while `whetstone watch` or `serve --agent` names a command for this project. */
  command?: string;
  /** For a plan's `agent`. */
  agent?: true;
  isLoading: boolean;
};

/** Whether experiments run the user's own agent. They do while there is one, unless the user opts out. */
export function useAgent(): AgentChoice {
  const projectId = useProject((state) => state.projectId);
  const skipsAgent = useProject((state) => state.skipsAgent);
  const { data, isLoading } = useQuery(
    queries.experiments.agent.queryOptions({ input: { projectId } }),
  );
  const command = data?.command;
  return { command, agent: (command !== undefined && !skipsAgent) || undefined, isLoading };
}
