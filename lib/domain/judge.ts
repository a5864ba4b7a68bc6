import { hasRubric } from "./case-tools";
import type { ModelSettings } from "./model";
import type { Project } from "./project";

/** The keyword matcher cannot give a verdict. */
export function canJudge(model: ModelSettings | undefined): boolean {
  return !!model?.id && model.provider !== "builtin";
}

/** The model that running these cases would ask for its verdicts. */
export function judgeFor({
  judge,
  cases,
}: Pick<Project, "judge" | "cases">): ModelSettings | undefined {
  return canJudge(judge) && cases.some(hasRubric) ? judge : undefined;
}

/** Every model that running the project's cases asks. */
export function modelsAskedBy(project: Project): ModelSettings[] {
  return [project.model, judgeFor(project) ?? []].flat();
}
