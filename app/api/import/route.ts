import { readBody, respond } from "@/app/api/respond";
import { LIMITS } from "@/lib/domain/limits";

/** Takes a project file or a run file as it stands. */
export function POST(request: Request): Promise<Response> {
  return respond(async ({ projects }) => {
    const { id, runId } = await projects.importFile(await readBody(request, LIMITS.runFileBytes));
    return { id, runId };
  });
}
