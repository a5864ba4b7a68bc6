import { randomUUID } from "node:crypto";
import type { CommandScope } from "@/lib/server/command-scope";
import { readLocalConfig } from "@/lib/server/config";
import { toolsKey } from "@/lib/server/projects/folder-project";
import { createWhetstone, type Whetstone } from "@/lib/server/whetstone";
import type { AgentFlags } from "./flags/agent-flags";
import { keyFromFlags, keyringFromFlags } from "./flags/read-flags";
import type { ModelFlags } from "./flags/run-flags";
import { nameAgent } from "./name-agent";
import { projectOfTrials } from "./project-of-trials";

/**
 * A command's results are stored where the web app finds them: in the project of the file at
 * `path`, or with `--agent` in the folder's project.
 */
export async function openWhetstone(
  path: string,
  flags: ModelFlags & AgentFlags & { cases?: string },
  scope: Omit<CommandScope, "keyFor"> & Partial<CommandScope>,
): Promise<Whetstone & { projectId: string }> {
  // A missing key is reported before anything is stored.
  if (flags.agent === undefined) keyFromFlags(flags, scope.project.model);
  // With a random secret key, a command cannot decrypt the keys and secrets that the server saved.
  const config = {
    ...readLocalConfig(),
    host: "",
    port: 0,
    works: true,
    secretKey: randomUUID(),
    environment: {},
  };
  const whetstone = await createWhetstone(config, {
    ...keyringFromFlags(flags),
    ...scope,
  });
  if (flags.agent !== undefined) {
    return { ...whetstone, projectId: await nameAgent(whetstone, flags.agent, flags) };
  }
  const id = await projectOfTrials(
    whetstone.projects,
    { ...scope.project, name: toolsKey(path, scope.project.sources[0]) },
    path !== flags.cases,
  );
  return { ...whetstone, projectId: id };
}
