import { respond } from "@/app/api/respond";

type Context = { params: Promise<{ id: string }> };

/** How the project stands to its file, and the project itself once it is past `?revision=`. */
export async function GET(request: Request, { params }: Context): Promise<Response> {
  const { id } = await params;
  const known = Number(new URL(request.url).searchParams.get("revision"));
  return respond(async ({ followers, projects }) => {
    const file = await followers.get(id)?.check();
    return { file, newer: file && file.revision > known ? await projects.get(id) : undefined };
  });
}
