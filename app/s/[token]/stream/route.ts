import { eventStream } from "@/app/api/event-stream";
import { respond } from "@/app/api/respond";

type Context = { params: Promise<{ token: string }> };

export async function GET(request: Request, { params }: Context): Promise<Response> {
  const { token } = await params;
  return respond(({ shares }) =>
    eventStream(request, (after, signal) => shares.follow(token, after, signal)),
  );
}
