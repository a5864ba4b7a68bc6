import { projectOfFolder } from "@/lib/server/projects/folder-project";
import type { Services } from "@/lib/server/services";
import type { AgentFlags } from "./flags/agent-flags";

/** Lets this process start the command for the experiments of this folder's project. Gives that project's id. */
export async function nameAgent(
  { projects, recorder }: Pick<Services, "projects" | "recorder">,
  command: string,
  { agentTimeout }: AgentFlags,
): Promise<string> {
  const folder = process.cwd();
  const projectId = await projectOfFolder(projects, folder);
  recorder.watched = { projectId, command, folder, timeoutMs: agentTimeout && agentTimeout * 1000 };
  return projectId;
}
