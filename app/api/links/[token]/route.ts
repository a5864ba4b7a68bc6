import { respond } from "@/app/api/respond";

type Context = { params: Promise<{ token: string }> };

/** Where another Whetstone revokes a copy that it published here. */
export async function DELETE(_request: Request, { params }: Context): Promise<Response> {
  const { token } = await params;
  return respond(({ shares }) => shares.revoke(token).then(() => ({})));
}
