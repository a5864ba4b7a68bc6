import type { ModelSettings } from "@/lib/domain/model";
import type { Project } from "@/lib/domain/project";
import { projectOfFolder } from "@/lib/server/projects/folder-project";
import { followCases } from "@/lib/server/projects/follow-cases";
import type { Whetstone } from "@/lib/server/whetstone";
import { newId } from "@/lib/store/ids";
import { isInputError, messageOf } from "@/lib/utils/errors";
import { modelOf } from "../flags/read-flags";
import type { GroupFlags } from "../input/choose-group";
import { followTools } from "../input/follow-tools";
import { readCasesFile, savedTextOf } from "../input/read-cases";
import { plain } from "../output/terminal";
import { entryOf, modelsOf } from "./combinations";
import type { ConfigFile, ModelEntry, Prompt } from "./contract";
import { promptsOf, readPrompt } from "./read-config-file";

/** What whetstone.yaml, or the command line in its place, says of a project. */
export type Described = {
  tools?: string;
  group?: string;
  cases?: string;
  prompt?: Prompt;
  model?: ModelSettings;
  judge?: ModelSettings;
};

const settingsOf = (entry: ModelEntry): ModelSettings =>
  modelOf({ ...entry, parallelToolCalls: true }, []);

/** A project has one model and one prompt, so it takes the first of each. */
export function describedBy(config: ConfigFile, { group }: GroupFlags): Described {
  const [entry] = modelsOf(config);
  return {
    tools: config.tools,
    group: group ?? config.group,
    cases: config.cases,
    prompt: promptsOf(config)[0],
    model: entry && settingsOf(entry),
    judge: config.judge ? settingsOf(entryOf(config.judge)) : undefined,
  };
}

/** A prompt that was typed in the browser is kept as a variant when the file's replaces it. */
function withPrompt(project: Project, text: string): Project {
  const { system, systemInFile, variants } = project;
  if (text === systemInFile) return project;
  const isOwn = ![systemInFile, text, "", project.sources[0]?.group?.system].includes(system);
  const edits = [{ kind: "system" as const, was: text, text: system }];
  const kept = isOwn ? [{ id: newId(), name: "Earlier system prompt", edits }] : [];
  return { ...project, system: text, systemInFile: text, variants: [...variants, ...kept] };
}

async function followToolsOrWarn(
  whetstone: Whetstone,
  { tools, group }: Described,
  projectId?: string,
): Promise<void> {
  try {
    if (tools !== undefined) await followTools(whetstone, tools, projectId, { group });
  } catch (error) {
    if (!isInputError(error)) throw error;
    console.error(plain(`warning: The tools are not followed. ${error.message}`));
  }
}

/** Opens the project that `eval` uses here, and keeps it the same as its files. Gives its id. */
export async function followDescribed(
  whetstone: Whetstone,
  described: Described,
  agentProjectId?: string,
): Promise<string> {
  const { projects, followers } = whetstone;
  const { cases, prompt, model, judge } = described;
  await followToolsOrWarn(whetstone, described, agentProjectId);
  const [ofTools] = followers.values();
  const projectId = agentProjectId ?? ofTools?.projectId ?? (await projectOfFolder(projects));

  async function change(changed: (project: Project) => Project): Promise<void> {
    const stored = await projects.get(projectId);
    const project = stored && changed(stored.project);
    if (project && project !== stored.project)
      await projects.save(projectId, stored.revision, project);
  }
  let knownPrompt: string | undefined;
  async function loadPrompt(): Promise<void> {
    const text = prompt === undefined ? undefined : await readPrompt(prompt);
    if (text !== undefined && text !== knownPrompt) await change((each) => withPrompt(each, text));
    knownPrompt = text;
  }
  // An agent brings its own model and prompt.
  if (agentProjectId === undefined) {
    await loadPrompt();
    if (model) await change((project) => ({ ...project, model }));
  }
  if (judge) await change((project) => ({ ...project, judge }));

  const follower =
    cases === undefined
      ? ofTools
      : await followCases(
          projects,
          projectId,
          {
            path: cases,
            readText: () => savedTextOf(cases),
            readCases: async () => (await readCasesFile({ cases })).cases,
          },
          ofTools,
        );
  if (!follower) return projectId;
  followers.set(projectId, {
    ...follower,
    groups: ofTools?.groups,
    async check() {
      const error = knownPrompt === undefined ? undefined : await loadPrompt().catch(messageOf);
      const file = await follower.check();
      return { ...file, error: file.error ?? error ?? undefined };
    },
  });
  return projectId;
}
