import { NO_STORE, respond } from "@/app/api/respond";

type Context = { params: Promise<{ token: string }> };

export async function GET(_request: Request, { params }: Context): Promise<Response> {
  const { token } = await params;
  return respond(async ({ shares }) => {
    const file = await shares.download(token);
    if (!file) return undefined;
    const disposition = `attachment; filename="${file.name}"`;
    return new Response(file.text, {
      headers: {
        ...NO_STORE,
        "content-type": "application/json",
        "content-disposition": disposition,
      },
    });
  });
}
