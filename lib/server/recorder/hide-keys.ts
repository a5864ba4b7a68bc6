import type { Json, JsonObject } from "@/lib/domain/json";
import { maskEchoes } from "@/lib/trace/share/mask";
import { mapValues } from "@/lib/utils/collections";
import { isObject, listAt, textAt } from "@/lib/utils/json";

/** A shorter key is a placeholder such as `ollama`, which is also an ordinary word. */
const MIN_KEY_LENGTH = 12;
const SERVER_CREDENTIALS = ["authorization", "authorization_token", "headers"];
const KEY_NAME = /auth|key|token|secret/i;

/** A request's credentials, and those of them that its body may quote. */
export type RequestKeys = { all: string[]; quoted: string[] };

export function keysIn(headers: Record<string, unknown>, url: URL, body: Buffer): RequestKeys {
  const all = [...Object.entries(headers), ...url.searchParams].flatMap(([name, value]) =>
    KEY_NAME.test(name) && typeof value === "string" ? value.replace(/^\w+ /, "") : [],
  );
  const mayBeQuoted = (key: string): boolean =>
    key.length >= MIN_KEY_LENGTH && ("content-encoding" in headers || body.includes(key));
  return { all, quoted: all.filter(mayBeQuoted) };
}

function withoutCredentials(server: Json): Json {
  if (!isObject(server)) return server;
  return mapValues(server, (value, name) => (SERVER_CREDENTIALS.includes(name) ? "…" : value));
}

const isServer = (tool: Json): boolean => textAt(tool, "type") === "mcp";

/** The body to store: without the request's own keys, or those that it gives the provider for MCP servers. */
export function withoutKeys(given: JsonObject, { quoted }: RequestKeys): JsonObject {
  const body = { ...given };
  const tools = listAt(body, "tools");
  if (tools.some(isServer)) {
    body.tools = tools.map((tool) => (isServer(tool) ? withoutCredentials(tool) : tool));
  }
  if (body.mcp_servers) body.mcp_servers = listAt(body, "mcp_servers").map(withoutCredentials);
  return maskEchoes(body, quoted);
}
