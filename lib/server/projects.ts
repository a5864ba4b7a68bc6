import { InputError } from "@/lib/domain/input-error";
import { BUILTIN_MODEL } from "@/lib/domain/new-project";
import { type ExampleSummary, Project, type StoredProject } from "@/lib/domain/project";
import type { ProjectStore } from "@/lib/store/project-store";
import { checkInput } from "./check-input";
import { listExamples, readExample } from "./examples";
import { readWhetstoneFile, writeProjectFile } from "./project-file";

export type Projects = ProjectStore & {
  /** As `get`, where a missing project is the user's mistake. */
  require: (id: string) => Promise<Project>;
  examples: () => Promise<ExampleSummary[]>;
  createFromExample: (id: string) => Promise<StoredProject>;
  /** Takes a project file or a run file. It runs nothing and contacts nothing. */
  importFile: (text: string) => Promise<StoredProject>;
  exportFile: (id: string) => Promise<{ name: string; text: string }>;
};

function withEndpointHeld(project: Project): Project {
  if (!project.model.baseUrl) return project;
  return { ...project, model: BUILTIN_MODEL, heldModel: project.model };
}

export function createProjects(store: ProjectStore): Projects {
  const checked = (project: Project): Project => checkInput(Project, project, "The project");

  async function require(id: string): Promise<Project> {
    const stored = await store.get(id);
    if (!stored) throw new InputError("This project does not exist. It may have been deleted.");
    return stored.project;
  }

  return {
    ...store,
    require,
    create: async (project) => store.create(checked(project)),
    save: async (id, revision, project) => store.save(id, revision, checked(project)),
    examples: listExamples,
    createFromExample: async (id) => store.create(await readExample(id)),

    async importFile(text) {
      const file = readWhetstoneFile(text);
      if (!("project" in file)) throw new InputError("Choose a project file.");
      return store.create(withEndpointHeld(file.project));
    },

    async exportFile(id) {
      const project = await require(id);
      const slug =
        project.name
          .toLowerCase()
          .match(/[a-z0-9]+/g)
          ?.join("-") ?? "project";
      return { name: `${slug}.whetstone.json`, text: writeProjectFile(project) };
    },
  };
}
