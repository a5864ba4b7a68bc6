import { readBody, respond } from "@/app/api/respond";
import { LIMITS } from "@/lib/domain/limits";

/** Where another Whetstone publishes a run file. */
export function POST(request: Request): Promise<Response> {
  const days = new URL(request.url).searchParams.get("days");
  return respond(async ({ shares }) =>
    shares.receive(await readBody(request, LIMITS.runFileBytes), days ? Number(days) : undefined),
  );
}
