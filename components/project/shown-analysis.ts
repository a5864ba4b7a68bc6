import type { Analysis } from "@/lib/domain/analysis";
import { toolIdsIn } from "@/lib/domain/edited-tool";
import { activeVariant } from "@/lib/domain/new-project";
import type { Project } from "@/lib/domain/project";
import type { Place, Problem } from "@/lib/domain/source";
import type { ToolSpec } from "@/lib/domain/tool";
import { editedSystem } from "@/lib/schema/apply-variant";
import { applyEdits } from "@/lib/schema/edits";

/** `held` has the ids of tools that stay in the list although their source currently fails to load. */
export type ShownAnalysis = Analysis & { held: string[] };

/** The first error that belongs to no single tool. */
export function sourceError({ problems }: Analysis): Problem | undefined {
  return problems.find(({ severity, tool }) => severity === "error" && !tool);
}

/** Edits show at once, ahead of the server's findings on them. */
export function withCurrentEdits(analysis: ShownAnalysis, project: Project): ShownAnalysis {
  const { tools, conflicts } = applyEdits(analysis.tools, activeVariant(project).edits);
  conflicts.push(...editedSystem(project.system, activeVariant(project).edits).conflicts);
  // A broken tool's edits apply again once it is fixed, so the user is not asked to discard them.
  const broken = new Set(analysis.problems.map(({ tool }) => tool));
  const loaded = new Set(analysis.tools.map(({ id }) => id));
  // An error that belongs to no tool may hide any of them.
  const mayBeBroken = (id: string): boolean =>
    !loaded.has(id) && (broken.has(id) || sourceError(analysis) !== undefined);
  return {
    ...analysis,
    edited: tools,
    conflicts: conflicts.filter(({ edit }) => !toolIdsIn(edit).some(mayBeBroken)),
  };
}

function brokenSources({ problems }: Analysis): Set<string> {
  const errors = problems.filter(({ severity, tool }) => severity === "error" && !tool);
  return new Set(errors.map(({ place }) => place.sourceId));
}

/** Tools that disappear because their source has an error stay listed until it is fixed, so that the list is stable. */
export function keepingBrokenTools(previous: ShownAnalysis, next: Analysis): ShownAnalysis {
  const [wasBroken, isBroken] = [brokenSources(previous), brokenSources(next)];
  const wasHeld = new Set(previous.held);
  const listed = new Set([
    ...next.tools.map(({ id }) => id),
    ...next.problems.map(({ tool }) => tool),
  ]);
  const loading = new Set(next.tools.map(({ place }) => place.sourceId));
  const lost = previous.tools.filter(({ id, place: { sourceId } }) => {
    // If the error is not new and other tools still load, a tool that disappears was renamed or removed.
    const onPurpose = wasBroken.has(sourceId) && loading.has(sourceId) && !wasHeld.has(id);
    return !listed.has(id) && isBroken.has(sourceId) && !onPurpose;
  });
  if (lost.length === 0) return { ...next, held: [] };

  const positions = new Map(previous.tools.map(({ id }, index) => [id, index]));
  const positionOf = ({ id }: ToolSpec): number => positions.get(id) ?? positions.size;
  return {
    ...next,
    tools: [...next.tools, ...lost].sort((a, b) => positionOf(a) - positionOf(b)),
    tokens: { ...previous.tokens, ...next.tokens },
    zodVersions: { ...previous.zodVersions, ...next.zodVersions },
    held: lost.map(({ id }) => id),
  };
}

/** A tool's location in its source, whether it is merged, disabled or broken. */
export function placeOf({ tools, edited, problems }: Analysis, id: string): Place | undefined {
  const found =
    [...tools, ...edited].find((tool) => tool.id === id) ??
    problems.find(({ tool }) => tool === id);
  return found && { ...found.place };
}
