import { readJson, respond } from "@/app/api/respond";

export function POST(request: Request): Promise<Response> {
  return respond(async ({ models }) => models.embed(await readJson(request)));
}
