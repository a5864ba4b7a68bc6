import { LRUCache } from "lru-cache";
import { LIMITS } from "@/lib/domain/limits";
import type { ModelSettings } from "@/lib/domain/model";
import { allowedHosts } from "@/lib/domain/origins";
import { Project } from "@/lib/domain/project";
import type { ServerAddress } from "@/lib/domain/source";
import { isOversized } from "@/lib/domain/source-size";
import type { ProjectStore } from "@/lib/store/project-store";
import { InputError } from "@/lib/utils/errors";
import { megabytes } from "@/lib/utils/phrases";
import { checkInput } from "../check-input";
import type { SecretStore } from "../network/secrets";
import { withModelSecretsStored, withSecretsStored } from "./project-secrets";

type Allowed = { hosts: string[]; servers: ServerAddress[] };

export type Projects = ProjectStore & {
  /** As `get`, where a missing project is the user's mistake. */
  require: (id: string) => Promise<Project>;
  /** The hosts and MCP servers that are on in the project as it is saved now. */
  allowedNow: (id: string) => Promise<Allowed>;
  /** For a model that a run or an experiment uses instead of the project's. */
  storeModelSecrets: (model: ModelSettings) => Promise<ModelSettings>;
};

function checked(given: Project): Project {
  const project = checkInput(Project, given, "The project");
  const oversized = project.sources.find(isOversized);
  if (!oversized) return project;
  throw new InputError(
    `${oversized.files[0]?.path} is over the limit of ${megabytes(LIMITS.sourceBytes)} for a source, so the project was not saved. Undo the change, or shorten the file.`,
  );
}

export function createProjects(store: ProjectStore, secrets: SecretStore): Projects {
  const toSave = (project: Project): Promise<Project> =>
    withSecretsStored(checked(project), secrets);
  // Cached, because this is checked before every request of a tool, and a large project is slow to read.
  const allowed = new LRUCache<string, Allowed & { revision: number }>({ max: 100 });

  async function allowedNow(id: string): Promise<Allowed> {
    const known = allowed.get(id);
    if (known && known.revision === (await store.revisionOf(id))) return known;
    const stored = await store.get(id);
    if (!stored) return { hosts: [], servers: [] };
    const { project, revision } = stored;
    const servers = project.sources.flatMap(({ server }) => (server?.on ? server.address : []));
    const now = { revision, hosts: allowedHosts(project), servers };
    allowed.set(id, now);
    return now;
  }

  return {
    ...store,
    allowedNow,
    create: async (project) => store.create(await toSave(project)),
    save: async (id, revision, project) => store.save(id, revision, await toSave(project)),
    storeModelSecrets: (model) => withModelSecretsStored(model, secrets),
    async require(id) {
      const stored = await store.get(id);
      if (!stored) throw new InputError("This project does not exist. It may have been deleted.");
      return stored.project;
    },
  };
}
