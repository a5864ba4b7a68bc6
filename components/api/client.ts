import { createORPCClient } from "@orpc/client";
import { RPCLink } from "@orpc/client/fetch";
import { createTanstackQueryUtils } from "@orpc/tanstack-query";
import type { Api, Outputs } from "@/lib/server/api/router";
import { parseJson, parseJsonOrThrow, textAt } from "@/lib/utils/json";
import { RPC_OPTIONS, RPC_PATH, VISITOR_RPC_PATH } from "@/lib/utils/rpc";
import { noteStatus, SESSION_ENDED } from "./session";

export const UNREACHABLE = "Whetstone's server did not answer. Check that it is still running.";

/** As `fetch`, with an error that a person can act on when the server cannot be used at all. */
async function send(request: Request): Promise<Response> {
  const response = await fetch(request).catch((error: unknown) => {
    throw request.signal.aborted ? error : new Error(UNREACHABLE);
  });
  if (noteStatus(response.status)) throw new Error(SESSION_ENDED);
  // A refusal that did not come from an operation, such as that of a proxy.
  if (!response.ok && !response.headers.get("content-type")?.includes("json")) {
    throw new Error(`The server answered with status ${response.status}.`);
  }
  return response;
}

/** Calls an operation. It rejects with an Error whose message is meant for the user. */
export const api: Api = createORPCClient(
  new RPCLink({
    ...RPC_OPTIONS,
    url: (_, [group]) => location.origin + (group === "shared" ? VISITOR_RPC_PATH : RPC_PATH),
    method: (_, [group]) => (group === "shared" ? "GET" : "POST"),
    fetch: send,
  }),
);

/** The same operations, as options for TanStack Query's hooks. */
export const queries = createTanstackQueryUtils(api);

/** Calls an operation at its own address, which is needed to send or receive a file. */
export async function fetchOperation(path: string, init?: RequestInit): Promise<Response> {
  const response = await send(new Request(path, init));
  if (!response.ok) throw new Error(textAt(parseJson(await response.text()), "error"));
  return response;
}

/** The operations that take a file, by their own addresses. */
type Uploads = {
  "/api/import": Outputs["projects"]["import"];
  "/api/offered-tools": Outputs["tools"]["offeredByFile"];
};

export async function upload<Path extends keyof Uploads>(
  path: Path,
  file: Blob,
): Promise<Uploads[Path]> {
  const response = await fetchOperation(path, { method: "POST", body: file });
  return parseJsonOrThrow<Uploads[Path]>(await response.text());
}
