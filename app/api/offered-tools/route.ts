import { queryOf, readBody, respond } from "@/app/api/respond";
import { LIMITS } from "@/lib/domain/limits";

/** Of the stored project that `projectId` names. */
export function GET(request: Request): Promise<Response> {
  return respond(({ toolsOffered }) => toolsOffered({ projectId: queryOf(request).projectId }));
}

/** Takes a project file or a run file as it stands. */
export function POST(request: Request): Promise<Response> {
  return respond(async ({ toolsOffered }) =>
    toolsOffered({ file: await readBody(request, LIMITS.runFileBytes) }),
  );
}
