import { respond } from "@/app/api/respond";

type Context = { params: Promise<{ token: string }> };

export async function GET(_request: Request, { params }: Context): Promise<Response> {
  const { token } = await params;
  return respond(({ experiments }) => experiments.shared.view(token));
}
