import { eventStream } from "@/app/api/event-stream";
import { respond } from "@/app/api/respond";

type Context = { params: Promise<{ id: string }> };

export async function GET(request: Request, { params }: Context): Promise<Response> {
  const { id } = await params;
  return respond(({ runs }) =>
    eventStream(request, async (after, signal) =>
      (await runs.projectOf(id)) ? runs.follow(id, after, signal) : undefined,
    ),
  );
}
