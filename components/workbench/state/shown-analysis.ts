import type { Analysis } from "@/lib/domain/analysis";
import { activeVariant } from "@/lib/domain/new-project";
import type { Project } from "@/lib/domain/project";
import type { Place } from "@/lib/domain/source";
import { applyEdits } from "@/lib/schema/edits";

/** `held` has the ids of tools that stay on show although their file does not load just now. */
export type ShownAnalysis = Analysis & { held: string[] };

/** Edits show at once, ahead of the server's findings on them. */
export function withCurrentEdits(analysis: ShownAnalysis, project: Project): ShownAnalysis {
  const { tools, conflicts } = applyEdits(analysis.tools, activeVariant(project).edits);
  return { ...analysis, edited: tools, conflicts };
}

function fileKey({ sourceId, file }: Place): string {
  return `${sourceId}/${file}`;
}

/** Half-typed code loads no tools. Its last ones are held, so the list does not jump about. */
export function holdingBrokenFiles(
  previous: Analysis,
  next: Analysis,
  project: Project,
): ShownAnalysis {
  const broken = new Set(
    next.problems
      .filter(({ severity, tool }) => severity === "error" && !tool)
      .map(({ place }) => place.sourceId),
  );
  const files = project.sources.flatMap(({ id, files }) =>
    files.map(({ path }) => fileKey({ sourceId: id, file: path })),
  );
  const loadedFiles = new Set(next.tools.map(({ place }) => fileKey(place)));
  const loadedIds = new Set(next.tools.map(({ id }) => id));
  const held = previous.tools.filter(
    ({ id, place }) =>
      broken.has(place.sourceId) &&
      files.includes(fileKey(place)) &&
      !loadedFiles.has(fileKey(place)) &&
      !loadedIds.has(id),
  );
  if (held.length === 0) return { ...next, held: [] };

  const positions = new Map(previous.tools.map(({ id }, index) => [id, index]));
  const positionOf = ({ id }: { id: string }): number => positions.get(id) ?? positions.size;
  return {
    ...next,
    tools: [...next.tools, ...held].sort((a, b) => positionOf(a) - positionOf(b)),
    findings: previous.findings,
    tokens: { ...previous.tokens, ...next.tokens },
    zodVersions: { ...previous.zodVersions, ...next.zodVersions },
    held: held.map(({ id }) => id),
  };
}

/** Where a tool stands in its source, whether it is merged, disabled or broken. */
export function placeOf({ tools, edited, problems }: Analysis, id: string): Place | undefined {
  const found =
    [...tools, ...edited].find((tool) => tool.id === id) ??
    problems.find(({ tool }) => tool === id);
  return found && { ...found.place };
}
