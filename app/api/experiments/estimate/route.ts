import { readJson, respond } from "@/app/api/respond";
import type { PlanInput } from "@/lib/domain/experiment";

export function POST(request: Request): Promise<Response> {
  return respond(async ({ experiments }) => {
    const { projectId, plan } = Object(await readJson(request)) as {
      projectId: unknown;
      plan: PlanInput;
    };
    return experiments.estimate(String(projectId), plan);
  });
}
