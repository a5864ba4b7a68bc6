import type { Edit } from "@/lib/domain/edit";
import type { GuardName, Guards } from "@/lib/domain/guards";
import { activeVariant } from "@/lib/domain/new-project";
import type { Project, ToolsetFields } from "@/lib/domain/project";
import type { Source, SourceFile } from "@/lib/domain/source";
import type { ToolSettings } from "@/lib/domain/tool";
import { withoutUndefined } from "@/lib/utils/collections";
import { freeName } from "@/lib/utils/free-name";
import { canonicalJson } from "@/lib/utils/json";

export function withActiveEdits(project: Project, change: (edits: Edit[]) => Edit[]): Project {
  const active = activeVariant(project);
  return {
    ...project,
    variants: project.variants.map((variant) =>
      variant === active ? { ...variant, edits: change(variant.edits) } : variant,
    ),
  };
}

/** A source that is left with no files is removed. */
export function withSource(
  project: Project,
  sourceId: string,
  change: (source: Source) => Source,
): Project {
  const sources = project.sources.map((source) =>
    source.id === sourceId ? change(source) : source,
  );
  return { ...project, sources: sources.filter(({ files }) => files.length > 0) };
}

export function withFile(
  project: Project,
  sourceId: string,
  path: string,
  change: Partial<SourceFile>,
): Project {
  return withSource(project, sourceId, (source) => ({
    ...source,
    files: source.files.map((file) => (file.path === path ? { ...file, ...change } : file)),
  }));
}

/** A setting that is given as undefined is removed. */
export function withToolSettings(project: Project, toolId: string, changes: ToolSettings): Project {
  const all = project.toolSettings;
  const own = Object.hasOwn(all, toolId) ? all[toolId] : {};
  return {
    ...project,
    toolSettings: { ...all, [toolId]: withoutUndefined({ ...own, ...changes }) },
  };
}

export function withGuard<Name extends GuardName>(
  project: Project,
  name: Name,
  changes: Partial<Guards[Name]>,
): Project {
  const { guards } = project;
  return { ...project, guards: { ...guards, [name]: { ...guards[name], ...changes } } };
}

export function freeSourceId({ sources }: Project, stem: string): string {
  const taken = new Set(sources.map(({ id }) => id));
  return freeName(taken, (attempt) => `${stem}-${attempt}`);
}

export function withNewSource(project: Project, files: SourceFile[]): Project {
  const id = freeSourceId(project, "source");
  return { ...project, sources: [...project.sources, { kind: "files", id, files }] };
}

/** Adds a group that was found in a folder. Its system prompt is taken if the project has none. */
export function withGroup(project: Project, source: Source): Project {
  const sources = [...project.sources, { ...source, id: freeSourceId(project, "source") }];
  return { ...project, sources, system: project.system || (source.group?.system ?? "") };
}

/** By content, since the edits in an analysis are the server's copies. */
export function withoutEdit(project: Project, edit: Edit): Project {
  const unwanted = canonicalJson(edit);
  return withActiveEdits(project, (edits) =>
    edits.filter((each) => canonicalJson(each) !== unwanted),
  );
}

/** Only what the server needs in order to load the tools. A project's cases may be far larger. */
export function toolsetFieldsOf(project: Project): ToolsetFields {
  const { sources, variants, activeVariantId, toolSettings, model, lintOff } = project;
  return { sources, variants, activeVariantId, toolSettings, model, lintOff };
}

/** Whether the system prompt is no longer the one that a recorded agent sends. */
export function hasEditedSystem({ sources, system }: Project): boolean {
  return sources.some(({ captured }) => captured !== undefined && captured.system !== system);
}
