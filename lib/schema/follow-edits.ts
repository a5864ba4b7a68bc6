import type { Case, CaseTurn } from "@/lib/domain/case";
import { withPastCallsRenamed } from "@/lib/domain/case-tools";
import type { Edit } from "@/lib/domain/edit";
import { activeVariant } from "@/lib/domain/new-project";
import type { Project } from "@/lib/domain/project";
import type { Source } from "@/lib/domain/source";
import type { ToolSettings } from "@/lib/domain/tool";
import { groupBy } from "@/lib/utils/collections";
import { canonicalJson } from "@/lib/utils/json";
import { editedSystem } from "./apply-variant";

/** The project once its active variant is written into the sources; `unapplied` edits stay. */
export function withPatchApplied(project: Project, sources: Source[], unapplied: Edit[]): Project {
  const active = activeVariant(project);
  const staying = new Set(unapplied.map(canonicalJson));
  const stays = (edit: Edit): boolean => staying.has(canonicalJson(edit));
  const variants = project.variants.map((variant) =>
    variant === active ? { ...variant, edits: variant.edits.filter(stays) } : variant,
  );
  const applied = active.edits.filter((edit) => !stays(edit));
  const { system } = editedSystem(project.system, applied);
  return withToolIdsUpdated({ ...project, sources, variants, system }, applied);
}

/** A tool's id is its name in the source, so a rename or merge there must update every reference to it. */
export function withToolIdsUpdated(project: Project, applied: Edit[]): Project {
  const renames = new Map(
    applied.flatMap((edit) => (edit.kind === "rename" ? [[edit.toolId, edit.name]] : [])),
  );
  const merges = new Map(
    applied.flatMap((edit) =>
      edit.kind === "merge"
        ? edit.branches.map(({ toolId, value }) => [
            toolId,
            { name: edit.name, scope: { [edit.parameter]: value } },
          ])
        : [],
    ),
  );
  const renamed = (id: string): string => renames.get(id) ?? id;
  const newId = (id: string): string => renamed(merges.get(id)?.name ?? id);
  const updateToolId = <Item extends { toolId?: string }>(item: Item): Item =>
    item.toolId === undefined ? item : { ...item, toolId: newId(item.toolId) };

  // Another variant's edit of a merged tool no longer applies, and shows as a conflict.
  function updateEdit(edit: Edit): Edit {
    if (edit.kind === "merge") {
      const branches = edit.branches.map((one) => ({ ...one, toolId: renamed(one.toolId) }));
      return { ...edit, branches };
    }
    if (edit.kind === "order") return { ...edit, toolIds: [...new Set(edit.toolIds.map(newId))] };
    if (edit.kind === "shortlist" && edit.questions) {
      const byId = groupBy(Object.entries(edit.questions), ([id]) => newId(id));
      const questions = [...byId].map(([id, entries]) => [id, entries.flatMap(([, some]) => some)]);
      return { ...edit, questions: Object.fromEntries(questions) };
    }
    return "toolId" in edit ? { ...edit, toolId: renamed(edit.toolId) } : edit;
  }

  function updateTurn<Turn extends CaseTurn>(one: Turn): Turn {
    const expect = one.expect.map((call) => {
      const scope = merges.get(call.tool)?.scope;
      return {
        ...call,
        tool: newId(call.tool),
        ...(scope && { arguments: { ...call.arguments, ...scope } }),
      };
    });
    const allowed = one.allowed && [...new Set(one.allowed.map(newId))];
    // A merged tool cannot be forbidden for one branch while another is wanted.
    const wanted = [...expect.map(({ tool }) => tool), ...(allowed ?? [])];
    const forbidden =
      one.forbidden && [...new Set(one.forbidden.map(newId))].filter((id) => !wanted.includes(id));
    const results =
      one.results &&
      Object.fromEntries(Object.entries(one.results).map(([id, value]) => [newId(id), value]));
    return { ...one, expect, allowed, forbidden, results };
  }

  function updateCase(one: Case): Case {
    const followUps = one.followUps?.map(updateTurn);
    return withPastCallsRenamed({ ...updateTurn(one), followUps }, renamed);
  }

  const toolSettings = new Map<string, ToolSettings>();
  for (const [id, settings] of Object.entries(project.toolSettings)) {
    const own = merges.has(id)
      ? safetySettingsOf(settings)
      : withReferencesUpdated(settings, renamed);
    toolSettings.set(newId(id), { ...toolSettings.get(newId(id)), ...own });
  }
  const { toolChoice } = project.model;
  return {
    ...project,
    variants: project.variants.map((variant) => ({
      ...variant,
      edits: variant.edits
        .map(updateEdit)
        .filter((edit) => edit.kind !== "rename" || edit.name !== edit.toolId),
    })),
    toolSettings: Object.fromEntries(toolSettings),
    model:
      typeof toolChoice === "object"
        ? { ...project.model, toolChoice: updateToolId(toolChoice) }
        : project.model,
    faults: project.faults.map(updateToolId),
    lintOff: project.lintOff.map(updateToolId),
    cases: project.cases.map((one) => (one.tools ? one : updateCase(one))),
  };
}

/** The settings of one branch that must apply to the whole merged tool. */
function safetySettingsOf({ needsApproval, effect }: ToolSettings): ToolSettings {
  return { ...(needsApproval && { needsApproval }), ...(effect === "write" && { effect }) };
}

function withReferencesUpdated(
  settings: ToolSettings,
  newId: (id: string) => string,
): ToolSettings {
  const { fallback, dependsOn } = settings;
  return {
    ...settings,
    ...(fallback && { fallback: { ...fallback, tool: newId(fallback.tool) } }),
    ...(dependsOn && { dependsOn: dependsOn.map((one) => ({ ...one, tool: newId(one.tool) })) }),
  };
}
