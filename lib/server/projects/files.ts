import { withServersOff } from "@/lib/domain/mcp-servers";
import { BUILTIN_MODEL } from "@/lib/domain/new-project";
import type { Project, StoredProject } from "@/lib/domain/project";
import type { RunSetup } from "@/lib/domain/run";
import type { PackedConversation } from "@/lib/domain/run-file";
import { withoutServerBlocks } from "@/lib/domain/server-blocks";
import { forkProject } from "@/lib/trace/share/fork-project";
import { maskStoredSecrets } from "@/lib/trace/share/mask";
import { memoized } from "@/lib/utils/collections";
import { fileStem } from "@/lib/utils/phrases";
import type { Keyring } from "../keys/keys";
import type { Runs } from "../runs/runs";
import { readWhetstoneFile, writeProjectFile } from "./project-file";
import { NO_STORE, withSecretsStored } from "./project-secrets";
import type { Projects } from "./projects";

/** `runId` is the last turn of the conversation that it came with. */
type Imported = StoredProject & { runId?: string };

/** Imports and exports projects. An import runs nothing and contacts nothing. */
export type Files = {
  /** Takes a project file or a run file. */
  importFile: (text: string) => Promise<Imported>;
  /** Makes a project that holds this conversation and is ready to try it again. */
  importRuns: (conversation: PackedConversation) => Promise<Imported>;
  exportFile: (id: string) => Promise<{ name: string; text: string }>;
};

function withEmbeddingsHeld(project: Project): Project {
  const { embeddings, ...shortlist } = project.guards.shortlist;
  if (!embeddings || /^local(:|$)/.test(embeddings)) return project;
  return { ...project, guards: { ...project.guards, shortlist }, heldEmbeddings: embeddings };
}

/** Someone else's hosts, commands, endpoint and embeddings stay off until the user turns them on. */
function switchedOff(given: Project): Project {
  const hosts = given.hosts.map((host) => ({ ...host, on: false }));
  const project = withEmbeddingsHeld({ ...given, hosts, sources: withServersOff(given.sources) });
  if (project.judge?.baseUrl) [project.judge, project.heldJudge] = [undefined, project.judge];
  if (!project.model.baseUrl) return project;
  return { ...project, model: BUILTIN_MODEL, heldModel: project.model };
}

export function createFiles(projects: Projects, runs: Runs, keyring: Keyring): Files {
  async function importRuns({ runs: turns, ...parts }: PackedConversation): Promise<Imported> {
    const stored = await projects.create(switchedOff(forkProject(turns)));
    // Turns mostly have the same setup, which is then stored once.
    const heldSetup = memoized((setup: RunSetup) => ({
      ...setup,
      hosts: [],
      sources: withServersOff(setup.sources),
    }));
    const held = turns.map((run) => ({ ...run, setup: heldSetup(run.setup) }));
    return { ...stored, runId: (await runs.adopt(stored.id, held, parts)).at(-1) };
  }

  return {
    importRuns,

    async importFile(text) {
      const file = readWhetstoneFile(text);
      return "runs" in file ? importRuns(file) : projects.create(switchedOff(file.project));
    },

    async exportFile(id) {
      const saved = await withSecretsStored(await projects.require(id), NO_STORE);
      const sources = withoutServerBlocks(saved.sources);
      const project = maskStoredSecrets({ ...saved, sources }, await keyring.secrets());
      return {
        name: `${fileStem(project.name, "project")}.whetstone.json`,
        text: writeProjectFile(project),
      };
    },
  };
}
