import { z } from "zod";
import { LIMITS } from "@/lib/domain/limits";
import { ProjectSummary } from "@/lib/domain/project";
import { ByteStream, operation, readUpload, STABLE } from "./operation";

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
