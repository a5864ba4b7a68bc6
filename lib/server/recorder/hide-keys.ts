import type { Json, JsonObject } from "@/lib/domain/json";
import { kindOfName } from "@/lib/domain/secrets/names";
import { maskEchoes } from "@/lib/trace/share/mask";
import { mapValues } from "@/lib/utils/collections";
import { isObject, listAt, textAt } from "@/lib/utils/json";

/** A shorter key is a placeholder such as `ollama`, which is also an ordinary word. */
const MIN_KEY_LENGTH = 12;
const SERVER_CREDENTIALS = ["authorization", "authorization_token", "headers"];
/** Azure Functions take their key as `code`, and signed URLs as `sig` or `signature`. */
const KEY_NAME = /auth|key|token|secret|passw|cookie|signature|^(code|sig)$/i;

/** A request's credentials, and those of them that its body may quote. */
export type RequestKeys = { all: string[]; quoted: string[] };

/** The secret parts of a header or a query parameter, each of which a server may quote alone. */
function secretsIn(name: string, value: string): string[] {
  if (name === "cookie") return value.split(/;\s*/).map((pair) => pair.replace(/^[^=]*=/, ""));
  const credentials = value.replace(/^\w+ /, "");
  if (!/^Basic /i.test(value)) return [credentials];
  const userAndPassword = Buffer.from(credentials, "base64").toString();
  return [credentials, userAndPassword.replace(/^[^:]*:/, "")];
}

export function keysIn(headers: Record<string, unknown>, url: URL, body: Buffer): RequestKeys {
  const all = [...Object.entries(headers), ...url.searchParams].flatMap(([name, value]) =>
    KEY_NAME.test(name) && typeof value === "string" ? secretsIn(name, value) : [],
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

/** Gateways such as LiteLLM's take a provider's key in a field of the body, such as `api_key`. */
function withoutKeyFields(fields: JsonObject): JsonObject {
  return mapValues(fields, (value, name) => {
    if (name === "extra_headers") return "…";
    return typeof value === "string" && kindOfName(name) === "secret" ? "…" : value;
  });
}

/** The body to store: without the request's own keys, or those that it hands on to gateways and MCP servers. */
export function withoutKeys(given: JsonObject, { quoted }: RequestKeys): JsonObject {
  const body = withoutKeyFields(given);
  const tools = listAt(body, "tools");
  if (tools.some(isServer)) {
    body.tools = tools.map((tool) => (isServer(tool) ? withoutCredentials(tool) : tool));
  }
  if (body.mcp_servers) body.mcp_servers = listAt(body, "mcp_servers").map(withoutCredentials);
  return maskEchoes(body, quoted);
}
