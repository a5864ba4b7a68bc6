import { z } from "zod";
import { LIMITS } from "@/lib/domain/limits";
import {
  ExampleSummary,
  Project,
  ProjectSummary,
  SaveOutcome,
  StoredProject,
} from "@/lib/domain/project";
import { listExamples, readExample } from "../projects/examples";
import { ById, ByteStream, found, operation, readUpload, STABLE } from "./operation";

export const projects = {
  list: operation
    .route({
      method: "GET",
      path: "/api/projects",
      tags: STABLE,
      summary: "List the projects, the latest change first",
    })
    .output(z.array(ProjectSummary))
    .handler(({ context }) => context.projects.list()),

  get: operation
    .route({ method: "GET", path: "/api/projects/{id}", tags: STABLE, summary: "Read a project" })
    .input(ById)
    .output(StoredProject)
    .handler(async ({ context, input }) => found(await context.projects.get(input.id))),

  create: operation
    .route({ path: "/api/projects", tags: STABLE, summary: "Make a project" })
    .input(Project)
    .output(StoredProject)
    .handler(({ context, input }) => context.projects.create(input)),

  save: operation
    .route({
      method: "PUT",
      path: "/api/projects/{id}",
      tags: STABLE,
      summary: "Save a project, unless it has changed since the given revision",
    })
    .input(ById.extend({ revision: z.int(), project: Project }))
    .output(SaveOutcome)
    .handler(({ context, input }) =>
      context.projects.save(input.id, input.revision, input.project),
    ),

  remove: operation
    .input(ById)
    .output(z.void())
    .handler(({ context, input }) => context.projects.remove(input.id)),

  examples: operation.output(z.array(ExampleSummary)).handler(listExamples),

  createFromExample: operation
    .input(ById)
    .output(StoredProject)
    .handler(async ({ context, input }) => context.projects.create(await readExample(input.id))),

  export: operation
    .input(ById)
    .output(z.object({ name: z.string(), text: z.string() }))
    .handler(({ context, input }) => context.projects.exportFile(input.id)),

  import: operation
    .route({
      path: "/api/import",
      inputStructure: "detailed",
      tags: STABLE,
      summary: "Make a project from a project file, a run file or a run's HTML file",
    })
    .meta({ uploadBytes: LIMITS.runFileBytes })
    .input(z.object({ body: ByteStream }))
    .output(z.object({ id: z.string(), runId: z.string().optional() }))
    .handler(async ({ context, input }) =>
      context.projects.importFile(await readUpload(input.body)),
    ),
};
