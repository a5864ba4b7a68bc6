import { z } from "zod";
import { InputError, messageOf, rootCause } from "@/lib/utils/errors";
import { outboundFetch } from "../outside/outbound-fetch";

const TIMEOUT_MS = 120_000;

const Reply = z.union([
  z.object({ token: z.string().regex(/^[\w-]+$/) }),
  z.object({ error: z.string() }),
]);

/** Sends a run file to another Whetstone, and gives the link that it makes. */
export async function publishRunFile(input: {
  origin: string;
  accessToken: string | undefined;
  text: string;
  expiresInDays: number | undefined;
}): Promise<string> {
  const { origin, accessToken, text, expiresInDays = "" } = input;
  const response = await outboundFetch(`${origin}/api/import/link?days=${expiresInDays}`, {
    method: "POST",
    headers: accessToken ? { authorization: `Bearer ${accessToken}` } : {},
    body: text,
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch((error: Error) => {
    throw new InputError(`${origin} cannot be reached: ${messageOf(rootCause(error))}.`);
  });
  const { data: reply } = Reply.safeParse(await response.json().catch(() => undefined));
  if (reply && "token" in reply) return `${origin}/s/${reply.token}`;
  if (reply) throw new InputError(`${origin} did not take the run. ${reply.error}`);
  const reasons: Record<number, string> = {
    401: accessToken ? "refused the access token" : "needs its access token",
    413: "takes no file of this size",
    429: "has had too many wrong access tokens. Wait a minute",
  };
  const { status } = response;
  throw new InputError(
    `${origin} ${reasons[status] ?? `answered ${status}. Check that this is a Whetstone's address`}.`,
  );
}
