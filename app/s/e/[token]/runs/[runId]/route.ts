import { respond } from "@/app/api/respond";

type Context = { params: Promise<{ token: string; runId: string }> };

export async function GET(_request: Request, { params }: Context): Promise<Response> {
  const { token, runId } = await params;
  return respond(({ experiments }) => experiments.shared.run(token, runId));
}
