import { hasRubric } from "./case-tools";
import type { ModelSettings } from "./model";
import type { Project } from "./project";

/** The model that running these cases would ask for its verdicts. The keyword matcher cannot give one. */
export function judgeFor({
  judge,
  cases,
}: Pick<Project, "judge" | "cases">): ModelSettings | undefined {
  return judge?.id && judge.provider !== "builtin" && cases.some(hasRubric) ? judge : undefined;
}

/** Every model that running the project's cases asks. */
export function modelsAskedBy(project: Project): ModelSettings[] {
  return [project.model, judgeFor(project) ?? []].flat();
}
