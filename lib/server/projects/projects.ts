import { type ExampleSummary, Project, type StoredProject } from "@/lib/domain/project";
import type { ProjectStore } from "@/lib/store/project-store";
import { InputError } from "@/lib/utils/errors";
import { checkInput } from "../check-input";
import { listExamples, readExample } from "./examples";

export type Projects = ProjectStore & {
  /** As `get`, where a missing project is the user's mistake. */
  require: (id: string) => Promise<Project>;
  examples: () => Promise<ExampleSummary[]>;
  createFromExample: (id: string) => Promise<StoredProject>;
};

export function createProjects(store: ProjectStore): Projects {
  const checked = (project: Project): Project => checkInput(Project, project, "The project");

  return {
    ...store,
    create: async (project) => store.create(checked(project)),
    save: async (id, revision, project) => store.save(id, revision, checked(project)),
    examples: listExamples,
    createFromExample: async (id) => store.create(await readExample(id)),
    async require(id) {
      const stored = await store.get(id);
      if (!stored) throw new InputError("This project does not exist. It may have been deleted.");
      return stored.project;
    },
  };
}
