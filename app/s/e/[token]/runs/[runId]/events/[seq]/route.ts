import { respond, seqOf } from "@/app/api/respond";

type Context = { params: Promise<{ token: string; runId: string; seq: string }> };

export async function GET(_request: Request, { params }: Context): Promise<Response> {
  const { token, runId, seq } = await params;
  return respond(({ experiments }) => experiments.shared.event(token, runId, seqOf(seq)));
}
