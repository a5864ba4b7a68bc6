import type { NetworkAccess } from "@/lib/domain/network-access";
import type { Project } from "@/lib/domain/project";
import type { Sandbox } from "@/lib/sandbox/sandbox";
import type { ProjectStore } from "@/lib/store/project-store";
import type { Keyring, ModelKey } from "./keys/keys";
import type { Projects } from "./projects/projects";

/**
 * What a command such as `whetstone eval` uses in place of the stored project, keys and secrets.
 * A server may be using the same database, so a command runs only the experiments that it starts,
 * and leaves upgrades and the recovery of runs to the server.
 */
export type CommandScope = {
  /** Made from the command's files and flags. Its experiments run this, never a stored project. */
  project: Project;
  keyFor: Keyring["keyFor"];
  rewriterKey?: ModelKey;
  sandbox: Sandbox;
  network?: NetworkAccess;
};

/** A command reads no stored project, and adds nothing to the server's store of secrets. */
export function projectsOfCommand(
  { project }: CommandScope,
  store: ProjectStore,
): Pick<Projects, "require" | "create" | "storeModelSecrets"> {
  return {
    require: async () => project,
    create: store.create,
    storeModelSecrets: async (model) => model,
  };
}
