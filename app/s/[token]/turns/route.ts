import { respond } from "@/app/api/respond";
import { streamedFile } from "@/app/api/streamed-file";

type Context = { params: Promise<{ token: string }> };

export async function GET(_request: Request, { params }: Context): Promise<Response> {
  const { token } = await params;
  return respond(async ({ shares }) => {
    const turns = await shares.turns(token);
    return turns && streamedFile(turns);
  });
}
