import { createORPCClient } from "@orpc/client";
import { RPCLink } from "@orpc/client/fetch";
import { createParser } from "eventsource-parser";
import type { RunEvent } from "../lib/domain/event";
import type { Api } from "../lib/server/api/router";
import { RPC_OPTIONS, RPC_PATH } from "../lib/utils/rpc";

/** Reads a run's stream until it has given enough, or ends, or breaks off. */
export async function readStream(
  url: string,
  isEnough = (_: RunEvent[]) => false,
  headers = {},
): Promise<RunEvent[]> {
  const events: RunEvent[] = [];
  const parser = createParser({ onEvent: ({ data }) => events.push(...JSON.parse(data)) });
  try {
    const { body } = await fetch(url, { headers });
    for await (const piece of body.pipeThrough(new TextDecoderStream())) {
      parser.feed(piece);
      if (isEnough(events)) break;
    }
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
  }
  return events;
}

/** Calls the operations of a running server, as the browser does. */
export function apiAt(url: string, accessToken?: string): Api {
  const headers = accessToken ? { authorization: `Bearer ${accessToken}` } : {};
  return createORPCClient(new RPCLink({ ...RPC_OPTIONS, url: url + RPC_PATH, headers }));
}

/** Asks a built server over HTTP, as its pages do. */
export function clientOf(url: string, accessToken?: string) {
  const headers = accessToken ? { authorization: `Bearer ${accessToken}` } : {};
  async function text(path: string, body?: unknown): Promise<string> {
    const post = body && { method: "POST", body: JSON.stringify(body) };
    return (await fetch(url + path, { headers, ...post })).text();
  }
  return {
    api: apiAt(url, accessToken),
    text,
    json: async (path: string) => JSON.parse(await text(path)),
    watch: (runId: string, isEnough?) =>
      readStream(`${url}/api/runs/${runId}/stream`, isEnough, headers),
  };
}
