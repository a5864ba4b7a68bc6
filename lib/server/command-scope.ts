import type { NetworkAccess } from "@/lib/domain/network-access";
import type { Project } from "@/lib/domain/project";
import type { Sandbox } from "@/lib/sandbox/sandbox";
import type { Keyring } from "./keys/keys";

/**
 * What a command such as `whetstone eval` uses in place of the stored project, keys and secrets.
 * A server may be using the same database, so a command runs only the experiments that it starts,
 * and leaves all upgrades, recovery and clean-up to the server.
 */
export type CommandScope = {
  /** Made from the command's files and flags. Its experiments run this, never a stored project. */
  project: Project;
  keyFor: Keyring["keyFor"];
  rewriterKey?: string;
  sandbox: Sandbox;
  network: NetworkAccess;
};
