import { readJson, respond } from "@/app/api/respond";

export function POST(request: Request): Promise<Response> {
  return respond(async ({ draftCases }) => draftCases(await readJson(request), request.signal));
}
