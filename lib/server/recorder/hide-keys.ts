import type { Json, JsonObject } from "@/lib/domain/json";
import { maskEchoes } from "@/lib/trace/share/mask";
import { mapValues } from "@/lib/utils/collections";
import { isObject, listAt, stringifyJson, textAt } from "@/lib/utils/json";

/** A shorter key is a placeholder such as `ollama`, which is also an ordinary word. */
const MIN_KEY_LENGTH = 12;
const SERVER_CREDENTIALS = ["authorization", "authorization_token", "headers"];

function withoutCredentials(server: Json): Json {
  if (!isObject(server)) return server;
  return mapValues(server, (value, name) => (SERVER_CREDENTIALS.includes(name) ? "…" : value));
}

const isServer = (tool: Json): boolean => textAt(tool, "type") === "mcp";

/** The body to store: without the request's own keys, or those that it gives the provider for MCP servers. */
export function withoutKeys(given: JsonObject, keys: string[]): JsonObject {
  const body = { ...given };
  const tools = listAt(body, "tools");
  if (tools.some(isServer)) {
    body.tools = tools.map((tool) => (isServer(tool) ? withoutCredentials(tool) : tool));
  }
  if (body.mcp_servers) body.mcp_servers = listAt(body, "mcp_servers").map(withoutCredentials);
  const long = keys.filter((key) => key.length >= MIN_KEY_LENGTH);
  const text = long.length > 0 ? stringifyJson(body) : "";
  const quoted = long.filter((key) => text.includes(key));
  return quoted.length > 0 ? maskEchoes(body, quoted) : body;
}
