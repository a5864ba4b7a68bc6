import { openDatabase } from "@/lib/store/database";
import { createProjectStore } from "@/lib/store/project-store";
import type { Config } from "./config";
import { FIRST_EXAMPLE } from "./examples";
import { type Access, createAccess } from "./http/access";
import { createProjects, type Projects } from "./projects";

/** Everything that the web app can do. A process has one. */
export type Whetstone = {
  config: Config;
  access: Access;
  projects: Projects;
  isHealthy: () => Promise<boolean>;
  close: () => Promise<void>;
};

export async function createWhetstone(config: Config): Promise<Whetstone> {
  const db = await openDatabase(config.dataDir);
  const projects = createProjects(createProjectStore(db));
  if ((await projects.list()).length === 0) await projects.createFromExample(FIRST_EXAMPLE);

  return {
    config,
    access: createAccess(config.accessToken),
    projects,
    isHealthy: () =>
      projects.list().then(
        () => true,
        () => false,
      ),
    close: () => db.destroy(),
  };
}
