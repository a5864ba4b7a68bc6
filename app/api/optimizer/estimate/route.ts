import { readJson, respond } from "@/app/api/respond";

export function POST(request: Request): Promise<Response> {
  return respond(async ({ optimizer }) => {
    const { projectId, plan } = Object(await readJson(request)) as Record<string, unknown>;
    return optimizer.estimate(String(projectId), plan);
  });
}
