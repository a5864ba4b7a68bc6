import { readJson, respond } from "@/app/api/respond";
import type { Against, Budget } from "@/lib/domain/experiment";

export function POST(request: Request): Promise<Response> {
  return respond(async ({ experiments }) => {
    const { projectId, against, budget } = Object(await readJson(request)) as {
      projectId: unknown;
      against: Against;
      budget?: Budget;
    };
    return experiments.estimateRerun(String(projectId), against, budget);
  });
}
