import { respond, seqOf } from "@/app/api/respond";

type Context = { params: Promise<{ id: string; seq: string }> };

export async function GET(_request: Request, { params }: Context): Promise<Response> {
  const { id, seq } = await params;
  return respond(({ runs }) => runs.event(id, seqOf(seq)));
}
