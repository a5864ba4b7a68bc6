import { z } from "zod";
import { ExperimentSummary } from "@/lib/domain/experiment";
import { LIMITS } from "@/lib/domain/limits";
import {
  ExampleSummary,
  Project,
  ProjectSummary,
  SaveOutcome,
  StoredProject,
} from "@/lib/domain/project";
import { FIRST_EXAMPLE_HANDLE, listExamples, readExample } from "../projects/examples";
import { actionById, ById, ByteStream, found, operation, readUpload, stable } from "./operation";

export const projects = {
  list: stable("GET", "/api/projects", "List the projects, the latest change first")
    .output(z.array(ProjectSummary))
    .handler(({ context }) => context.projects.list()),

  get: stable("GET", "/api/projects/{id}", "Read a project")
    .input(ById)
    .output(StoredProject)
    .handler(async ({ context, input }) => found(await context.projects.get(input.id))),

  create: stable("POST", "/api/projects", "Make a project")
    .input(Project)
    .output(StoredProject)
    .handler(({ context, input }) => context.projects.create(input)),

  save: stable(
    "PUT",
    "/api/projects/{id}",
    "Save a project, unless it has changed since the given revision",
  )
    .input(ById.extend({ revision: z.int(), project: Project }))
    .output(SaveOutcome)
    .handler(async ({ context, input }) => {
      const outcome = await context.projects.save(input.id, input.revision, input.project);
      await context.followers.get(input.id)?.afterSave?.();
      return outcome;
    }),

  remove: actionById.handler(({ context, input }) => context.projects.remove(input.id)),

  examples: operation.output(z.array(ExampleSummary)).handler(listExamples),

  /** The id of the example that a new database starts with, until someone changes it or runs it. */
  unusedExample: operation
    .output(z.string().optional())
    .handler(async ({ context: { projects, runStore, experimentStore } }) => {
      const id = await projects.withHandle(FIRST_EXAMPLE_HANDLE);
      if (id === undefined || (await projects.revisionOf(id)) !== 1) return undefined;
      const { runs } = await runStore.list(id, { limit: 1 });
      const experiments = await experimentStore.list(id, ExperimentSummary.shape.kind.options);
      return runs.length + experiments.length === 0 ? id : undefined;
    }),

  createFromExample: operation
    .input(ById)
    .output(StoredProject)
    .handler(async ({ context, input }) => context.projects.create(await readExample(input.id))),

  export: operation
    .input(ById)
    .output(z.object({ name: z.string(), text: z.string() }))
    .handler(({ context, input }) => context.projects.exportFile(input.id)),

  import: stable(
    "POST",
    "/api/import",
    "Make a project from a project file, a run file or a run's HTML file",
  )
    .route({ inputStructure: "detailed" })
    .meta({ uploadBytes: LIMITS.runFileBytes })
    .input(z.object({ body: ByteStream }))
    .output(z.object({ id: z.string(), runId: z.string().optional() }))
    .handler(async ({ context, input }) =>
      context.projects.importFile(await readUpload(input.body)),
    ),
};
