import { LIMITS } from "@/lib/domain/limits";
import { type ExampleSummary, Project, type StoredProject } from "@/lib/domain/project";
import { isOversized } from "@/lib/domain/source-size";
import type { ProjectStore } from "@/lib/store/project-store";
import { InputError } from "@/lib/utils/errors";
import { megabytes } from "@/lib/utils/phrases";
import { checkInput } from "../check-input";
import { listExamples, readExample } from "./examples";

export type Projects = ProjectStore & {
  /** As `get`, where a missing project is the user's mistake. */
  require: (id: string) => Promise<Project>;
  examples: () => Promise<ExampleSummary[]>;
  createFromExample: (id: string) => Promise<StoredProject>;
};

function checked(given: Project): Project {
  const project = checkInput(Project, given, "The project");
  const oversized = project.sources.find(isOversized);
  if (!oversized) return project;
  throw new InputError(
    `${oversized.files[0]?.path} is over the limit of ${megabytes(LIMITS.sourceBytes)} for a source, so the project was not saved. Undo the change, or shorten the file.`,
  );
}

export function createProjects(store: ProjectStore): Projects {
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
