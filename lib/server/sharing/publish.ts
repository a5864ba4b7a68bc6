import { z } from "zod";
import { InputError, messageOf, rootCause } from "@/lib/utils/errors";
import { parseJson } from "@/lib/utils/json";
import { outboundFetch } from "../network/outbound-fetch";

const TIMEOUT_MS = 120_000;

const Reply = z.union([
  z.object({ token: z.string().regex(/^[\w-]+$/) }),
  z.object({ error: z.string() }),
]);

async function ask(
  url: string,
  accessToken: string | undefined,
  init: RequestInit,
): Promise<{ status: number; text: string }> {
  try {
    const response = await outboundFetch(url, {
      ...init,
      headers: accessToken ? { authorization: `Bearer ${accessToken}` } : {},
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    return { status: response.status, text: await response.text() };
  } catch (error) {
    const cause = messageOf(rootCause(error as Error));
    throw new InputError(`${new URL(url).origin} cannot be reached: ${cause}.`);
  }
}

function reasonFor(status: number, accessToken: string | undefined): string {
  const reasons: Record<number, string> = {
    401: accessToken ? "refused the access token" : "needs its access token",
    413: "does not accept a file of this size",
    429: "has had too many wrong access tokens. Wait a minute",
  };
  return reasons[status] ?? `answered ${status}. Check that this is a Whetstone's address`;
}

/** Sends a run file to another Whetstone, and gives the link that it makes. */
export async function publishRunFile(input: {
  origin: string;
  accessToken: string | undefined;
  body: string;
  expiresInDays: number | undefined;
}): Promise<string> {
  const { origin, accessToken, body, expiresInDays = "" } = input;
  const url = `${origin}/api/import/link?days=${expiresInDays}`;
  const { status, text } = await ask(url, accessToken, { method: "POST", body });
  const { data: reply } = Reply.safeParse(parseJson(text));
  if (reply && "token" in reply) return `${origin}/s/${reply.token}`;
  if (reply) throw new InputError(`${origin} did not accept the run. ${reply.error}`);
  throw new InputError(`${origin} ${reasonFor(status, accessToken)}.`);
}

/** Ends a link that `publishRunFile` gave. */
export async function revokePublished(url: string, accessToken: string | undefined): Promise<void> {
  const { origin, pathname } = new URL(url);
  const route = `${origin}/api/links/${pathname.split("/").at(-1)}`;
  const { status } = await ask(route, accessToken, { method: "DELETE" });
  if (status === 200) return;
  // Someone may have revoked it there already.
  if ((await ask(`${url}/tools`, undefined, { method: "GET" })).status === 404) return;
  throw new InputError(
    `The link still opens: ${origin} ${reasonFor(status, accessToken)}. You can revoke it on that server's Settings page.`,
  );
}
