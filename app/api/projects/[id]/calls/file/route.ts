import { queryOf, respond } from "@/app/api/respond";
import { streamedFile } from "@/app/api/streamed-file";

type Context = { params: Promise<{ id: string }> };

export async function GET(request: Request, { params }: Context): Promise<Response> {
  const { id } = await params;
  return respond(async ({ insights }) =>
    streamedFile(await insights.exportLog(id, queryOf(request))),
  );
}
