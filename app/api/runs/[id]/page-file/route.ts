import { readJson, respond } from "@/app/api/respond";

type Context = { params: Promise<{ id: string }> };

export async function POST(request: Request, { params }: Context): Promise<Response> {
  const { id } = await params;
  return respond(async ({ shares }) => shares.page(id, await readJson(request)));
}
