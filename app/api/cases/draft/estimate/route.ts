import { readJson, respond } from "@/app/api/respond";

export function POST(request: Request): Promise<Response> {
  return respond(async ({ estimateDrafts }) => estimateDrafts(await readJson(request)));
}
