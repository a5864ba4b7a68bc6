import type { Project } from "./project";
import type { Source } from "./source";

export const CAPTURED_SOURCE_ID = "captured";

export function capturedSourceOf({ sources }: Pick<Project, "sources">): Source | undefined {
  return sources.find(({ id }) => id === CAPTURED_SOURCE_ID);
}

/** The project with a new version of its captured source. A system prompt or model that the user chose stays. */
export function withCapturedSource(
  project: Project,
  source: Source,
  agentModel = project.model,
): Project {
  const old = capturedSourceOf(project);
  const system = source.captured?.system ?? "";
  return {
    ...project,
    sources: [...project.sources.filter((each) => each !== old), source],
    system: project.system === (old?.captured?.system ?? "") ? system : project.system,
    model: !old && project.model.provider === "builtin" ? agentModel : project.model,
  };
}
