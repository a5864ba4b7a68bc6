import { readJson, respond } from "@/app/api/respond";
import { attempt } from "@/app/whetstone";

/** The page asks this unprompted, so "too few cases" is an answer, not a failed request. */
export function POST(request: Request): Promise<Response> {
  return respond(async () => {
    const { projectId, plan } = Object(await readJson(request)) as Record<string, unknown>;
    return attempt(({ optimizer }) => optimizer.estimate(String(projectId), plan));
  });
}
