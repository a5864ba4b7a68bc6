import type { Case } from "@/lib/domain/case";
import type { Edit } from "@/lib/domain/edit";
import { activeVariant } from "@/lib/domain/new-project";
import type { Project } from "@/lib/domain/project";
import type { Source } from "@/lib/domain/source";
import type { ToolSettings } from "@/lib/domain/tool";
import { canonicalJson } from "@/lib/utils/json";

/** The project once its active variant is written into the sources; `unapplied` edits stay. */
export function withPatchApplied(project: Project, sources: Source[], unapplied: Edit[]): Project {
  const active = activeVariant(project);
  const staying = new Set(unapplied.map(canonicalJson));
  const stays = (edit: Edit): boolean => staying.has(canonicalJson(edit));
  const variants = project.variants.map((variant) =>
    variant === active ? { ...variant, edits: variant.edits.filter(stays) } : variant,
  );
  const applied = active.edits.filter((edit) => !stays(edit));
  return withIdsFollowed({ ...project, sources, variants }, applied);
}

/** A tool's id is its name in the source, so all that refers to a tool follows a rename or merge made there. */
export function withIdsFollowed(project: Project, applied: Edit[]): Project {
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
  const follow = (id: string): string => renamed(merges.get(id)?.name ?? id);
  const followed = <Holder extends { toolId?: string }>(holder: Holder): Holder =>
    holder.toolId === undefined ? holder : { ...holder, toolId: follow(holder.toolId) };

  // Another variant's edit of a merged tool does not fit the whole, and shows as a conflict.
  const carried = (edit: Edit): Edit =>
    edit.kind === "merge"
      ? { ...edit, branches: edit.branches.map((one) => ({ ...one, toolId: renamed(one.toolId) })) }
      : { ...edit, toolId: renamed(edit.toolId) };

  function followedCase(one: Case): Case {
    const expect = one.expect.map((call) => {
      const scope = merges.get(call.tool)?.scope;
      return {
        ...call,
        tool: follow(call.tool),
        ...(scope && { arguments: { ...call.arguments, ...scope } }),
      };
    });
    const allowed = one.allowed && [...new Set(one.allowed.map(follow))];
    // A merged tool cannot be forbidden for one branch while another is wanted.
    const wanted = [...expect.map(({ tool }) => tool), ...(allowed ?? [])];
    const forbidden =
      one.forbidden && [...new Set(one.forbidden.map(follow))].filter((id) => !wanted.includes(id));
    return { ...one, expect, allowed, forbidden };
  }

  const toolSettings = new Map<string, ToolSettings>();
  for (const [id, settings] of Object.entries(project.toolSettings)) {
    const own = merges.has(id) ? cautionsOf(settings) : withToolsFollowed(settings, renamed);
    toolSettings.set(follow(id), { ...toolSettings.get(follow(id)), ...own });
  }
  const { toolChoice } = project.model;
  return {
    ...project,
    variants: project.variants.map((variant) => ({
      ...variant,
      edits: variant.edits
        .map(carried)
        .filter((edit) => edit.kind !== "rename" || edit.name !== edit.toolId),
    })),
    toolSettings: Object.fromEntries(toolSettings),
    model:
      typeof toolChoice === "object"
        ? { ...project.model, toolChoice: followed(toolChoice) }
        : project.model,
    faults: project.faults.map(followed),
    lintOff: project.lintOff.map(followed),
    cases: project.cases.map((one) => (one.tools ? one : followedCase(one))),
  };
}

/** Of a branch's settings, those that must hold for the whole merged tool. */
function cautionsOf({ needsApproval, effect }: ToolSettings): ToolSettings {
  return { ...(needsApproval && { needsApproval }), ...(effect === "write" && { effect }) };
}

function withToolsFollowed(settings: ToolSettings, follow: (id: string) => string): ToolSettings {
  const { fallback, dependsOn } = settings;
  return {
    ...settings,
    ...(fallback && { fallback: { ...fallback, tool: follow(fallback.tool) } }),
    ...(dependsOn && { dependsOn: dependsOn.map((one) => ({ ...one, tool: follow(one.tool) })) }),
  };
}
