import { respond } from "@/app/api/respond";

export async function POST(request: Request): Promise<Response> {
  const modelOf = new URL(request.url).searchParams.get("modelOf") ?? undefined;
  const bytes = request.body ?? new Blob().stream();
  return respond(({ importTranscripts }) => importTranscripts({ bytes, modelOf }));
}
