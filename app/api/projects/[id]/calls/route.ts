import { queryOf, respond } from "@/app/api/respond";

type Context = { params: Promise<{ id: string }> };

export async function GET(request: Request, { params }: Context): Promise<Response> {
  const { id } = await params;
  return respond(({ insights }) => insights.log(id, queryOf(request)));
}
