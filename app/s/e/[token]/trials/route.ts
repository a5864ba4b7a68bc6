import { trialFilterOf } from "@/app/api/experiments/trial-filter";
import { respond } from "@/app/api/respond";

type Context = { params: Promise<{ token: string }> };

export async function GET(request: Request, { params }: Context): Promise<Response> {
  const { token } = await params;
  return respond(({ experiments }) => experiments.shared.trials(token, trialFilterOf(request)));
}
