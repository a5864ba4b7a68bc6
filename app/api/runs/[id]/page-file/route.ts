import { readJson, respond } from "@/app/api/respond";
import { streamedFile } from "@/app/api/streamed-file";

type Context = { params: Promise<{ id: string }> };

export async function POST(request: Request, { params }: Context): Promise<Response> {
  const { id } = await params;
  return respond(async ({ shares }) =>
    streamedFile(await shares.page(id, await readJson(request))),
  );
}
