import { queryOf, readJson, respond } from "@/app/api/respond";
import { streamedFile } from "@/app/api/streamed-file";

type Context = { params: Promise<{ id: string }> };

export async function GET(request: Request, { params }: Context): Promise<Response> {
  const { id } = await params;
  const { runs, content } = queryOf(request);
  const asked = { runs: runs === "all" ? runs : runs?.split(","), content: content === "true" };
  return respond(async ({ traces }) => streamedFile(await traces.file(id, asked)));
}

export async function POST(request: Request, { params }: Context): Promise<Response> {
  const { id } = await params;
  return respond(async ({ traces }) => traces.send(id, await readJson(request), request.signal));
}
