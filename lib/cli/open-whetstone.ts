import { randomUUID } from "node:crypto";
import { resolve } from "node:path";
import type { CommandScope } from "@/lib/server/command-scope";
import { readLocalConfig } from "@/lib/server/config";
import { createWhetstone, type Whetstone } from "@/lib/server/whetstone";
import { keyFromFlags, keyringFromFlags } from "./flags/read-flags";
import type { ModelFlags } from "./flags/run-flags";
import { projectOfTrials } from "./project-of-trials";

/** A command's results are stored where the web app finds them: in the project of the file at `path`. */
export async function openWhetstone(
  path: string,
  flags: ModelFlags & { cases: string },
  scope: Omit<CommandScope, "keyFor">,
): Promise<Pick<Whetstone, "api" | "close"> & { projectId: string }> {
  // A missing key is reported before anything is stored.
  keyFromFlags(flags, scope.project.model);
  // With a random secret key, a command cannot decrypt the keys and secrets that the server saved.
  const config = {
    ...readLocalConfig(),
    host: "",
    port: 0,
    works: true,
    secretKey: randomUUID(),
    environment: {},
  };
  const { api, projects, close } = await createWhetstone(config, {
    ...scope,
    ...keyringFromFlags(flags),
  });
  const id = await projectOfTrials(
    projects,
    { ...scope.project, name: resolve(path) },
    path !== flags.cases,
  );
  return { api, close, projectId: id };
}
