import type { ModelSettings } from "@/lib/domain/model";
import type { Project } from "@/lib/domain/project";
import type { RunView } from "@/lib/domain/run";
import { importOf } from "@/lib/trace/timeline/timeline";

/**
 * The model to ask about a run: its own, where that can be reached. A transcript names its model
 * but not where that is, and the model of an imported project waits until the user allows it.
 */
export function modelOfRun(
  run: RunView,
  project: Pick<Project, "model" | "heldModel">,
): ModelSettings {
  const imported = importOf(run.events);
  return project.heldModel || (imported && !imported.recorded) ? project.model : run.setup.model;
}
