import { readJson, respond } from "@/app/api/respond";

export function POST(request: Request): Promise<Response> {
  return respond(async ({ tryTool }) => tryTool(await readJson(request), request.signal));
}
