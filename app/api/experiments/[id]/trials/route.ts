import { trialFilterOf } from "@/app/api/experiments/trial-filter";
import { respond } from "@/app/api/respond";

type Context = { params: Promise<{ id: string }> };

export async function GET(request: Request, { params }: Context): Promise<Response> {
  const { id } = await params;
  return respond(({ experiments }) => experiments.trials(id, trialFilterOf(request)));
}
