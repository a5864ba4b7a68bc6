import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createORPCClient } from "@orpc/client";
import { RPCLink } from "@orpc/client/fetch";
import { createParser } from "eventsource-parser";
import type { RunEvent } from "../lib/domain/event";
import type { Api } from "../lib/server/api/router";
import { RPC_OPTIONS, RPC_PATH } from "../lib/utils/rpc";

const MANIFEST = join(import.meta.dirname, "../.next/server/server-reference-manifest.json");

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
  const actions = Object.entries(JSON.parse(readFileSync(MANIFEST, "utf8")).node);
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

    /** Calls a server action by name, and throws its error. */
    async act(name: string, ...args: unknown[]) {
      const [id, { workers }] = actions.find(([, { exportedName }]) => exportedName === name);
      const page = Object.keys(workers)[0]
        .replace(/^app|page$|[[\]]/g, "")
        .replace(/(.)\/$/, "$1");
      const response = await fetch(url + page, {
        method: "POST",
        headers: { ...headers, "next-action": id },
        // React gives a leading "$" a meaning, unless it is doubled.
        body: JSON.stringify(args, (_, value) =>
          typeof value === "string" ? value.replace(/^\$/, "$&$&") : value,
        ),
      });
      const reply = await response.text();
      // It may follow a long text, which ends in no line break.
      const json = reply.match(/1:(\{"ok".*)$/m)?.[1];
      if (!json) throw new Error(`${name} at ${page}: ${response.status} ${reply.slice(0, 300)}`);
      const result = JSON.parse(json);
      if (!result.ok) throw new Error(result.error);
      return result.value;
    },
  };
}
