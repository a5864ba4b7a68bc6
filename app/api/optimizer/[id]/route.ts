import { respond } from "@/app/api/respond";

type Context = { params: Promise<{ id: string }> };

export async function GET(_request: Request, { params }: Context): Promise<Response> {
  const { id } = await params;
  return respond(({ optimizer }) => optimizer.view(id));
}
