// An MCP server in this process is asked for its tools, as a client would ask it.
import type { Json, JsonObject } from "@/lib/domain/json";
import { resultOfCall } from "@/lib/mcp/call-result";
import { withinResultLimit } from "@/lib/sandbox/vm/call-values";
import { valueIn } from "@/lib/sandbox/vm/definitions";
import type { NamedTool } from "@/lib/sandbox/vm/name-tools";
import { toJson } from "@/lib/sandbox/vm/to-json";
import { isObject, listAt, parseJson, stringifyJson, textAt, valueAt } from "@/lib/utils/json";
import { userPackage } from "../loader";
import { type Callable, hasMethod, type Members, type NativeTool } from "../native-tool";
import { asJsonSchema, validatorOf } from "../schemas";
import { input, takeMessages } from "../standard-streams";

/** Every SDK still accepts a session of this revision. */
const REVISION = "2025-06-18";
const METHOD_NOT_FOUND = -32601;

type Client = (method: string, params: object, signal?: AbortSignal) => Promise<Json>;
type Transport = { onmessage?: (message: unknown, extra: object) => void; onclose?: () => void };

/** `open` gets the function that takes the server's messages, and gives the one that sends it ours. */
async function connect(
  open: (receive: (message: Json) => void) => Promise<(message: object) => void>,
): Promise<Client> {
  const waiting = new Map<unknown, (message: JsonObject) => void>();
  let lastId = 0;
  const send = (message: object): void => write({ jsonrpc: "2.0", ...message });
  const write = await open((message) => {
    if (!isObject(message) || message.id === undefined) return;
    const { id, method } = message;
    if (method === undefined) waiting.get(id)?.(message);
    else if (method === "ping") send({ id, result: {} });
    else send({ id, error: { code: METHOD_NOT_FOUND, message: `Whetstone has no ${method}.` } });
  });
  const request: Client = (method, params, signal) =>
    new Promise((resolve, reject) => {
      const id = ++lastId;
      waiting.set(id, ({ result = null, error }) => {
        waiting.delete(id);
        if (!isObject(error)) resolve(result);
        else reject(Object.assign(new Error(String(error.message)), { code: error.code }));
      });
      signal?.addEventListener("abort", () => {
        waiting.get(id)?.({ error: { message: "The call was aborted." } });
        send({ method: "notifications/cancelled", params: { requestId: id } });
      });
      send({ id, method, params });
    });
  const clientInfo = { name: "whetstone", version: "1" };
  await request("initialize", { protocolVersion: REVISION, capabilities: {}, clientInfo });
  send({ method: "notifications/initialized" });
  // Some servers add tools once they know their client.
  await new Promise(setImmediate);
  return request;
}

export function connectToStdio(): Promise<Client> {
  return connect(async (receive) => {
    takeMessages((line) => receive(parseJson(line) ?? null));
    return (message) => input.write(`${stringifyJson(message)}\n`);
  });
}

export function isMcpServer(value: unknown): value is Members {
  return ["registerTool", "tool", "setRequestHandler"].some(
    (name) => hasMethod(value, name) && hasMethod(value, "connect") && !("callTool" in value),
  );
}

export function connectToServer(server: Members): Promise<Client> {
  return connect(async (receive) => {
    const start = async (): Promise<void> => {};
    // The SDK lets go of a transport only when it hears that it has closed.
    const close = async (): Promise<void> => transport.onclose?.();
    const send = async (message: unknown): Promise<void> => receive(toJson(message));
    const transport: Transport & object = Object.assign({ start, close, send }, {} as Transport);
    // A server takes one transport at a time, and the application may have given it its own.
    await (server.close as Callable)();
    await (server.connect as Callable)(transport);
    return (message) => transport.onmessage?.(message, {});
  });
}

/** A new server of the user's own SDK, for tools that are registered inside a function that did not run. */
export async function newServer(file: string): Promise<Members | undefined> {
  type Sdk = { McpServer: new (info: object) => Members };
  const sdk =
    (await userPackage<Sdk>("@modelcontextprotocol/sdk/server/mcp.js", file)) ??
    (await userPackage<Sdk>("@modelcontextprotocol/server", file));
  const server = sdk && new sdk.McpServer({ name: "whetstone", version: "1" });
  return hasMethod(server, "registerTool") ? server : undefined;
}

export function register(server: Members, tool: NamedTool): void {
  const failed = [tool.failure, tool.parts.name, tool.parts.description, tool.parts.schema].find(
    (read) => read && "error" in read,
  );
  if (failed && "error" in failed) throw failed.error;
  const { description, schema, output, handler } = tool.parts;
  const config = {
    description: valueIn(description),
    inputSchema: valueIn(schema),
    outputSchema: valueIn(output),
    annotations: tool.config.annotations,
  };
  tool.value = (server.registerTool as Callable)(tool.name, config, valueIn(handler) ?? (() => {}));
}

async function listAll(request: Client): Promise<JsonObject[]> {
  const tools: JsonObject[] = [];
  const cursors = new Set<Json | undefined>([undefined]);
  // The loop also visits the cursors that it adds, and a repeated one ends it.
  for (const cursor of cursors) {
    const page = await request("tools/list", { cursor }).catch((error) =>
      error.code === METHOD_NOT_FOUND ? null : Promise.reject(error),
    );
    tools.push(...listAt(page, "tools").filter(isObject));
    cursors.add(valueAt(page, "nextCursor") ?? undefined);
  }
  return tools;
}

export async function mcpTools(request: Client, definitions: NamedTool[]): Promise<NativeTool[]> {
  const byName = new Map(definitions.map((tool) => [tool.name, tool]));
  return (await listAll(request)).map((listed) => {
    const name = textAt(listed, "name");
    const definition = byName.get(name);
    // What `registerTool` returns holds the schema that the server checks arguments with.
    const registered = definition?.isMcp ? (definition.value as Members) : {};
    return {
      name,
      description: textAt(listed, "description"),
      inputSchema: asJsonSchema(listed.inputSchema ?? {}),
      outputSchema: listed.outputSchema ? asJsonSchema(listed.outputSchema) : undefined,
      config: { whetstone: definition?.config.whetstone, annotations: listed.annotations },
      definition,
      validator: validatorOf(registered.inputSchema),
      async run({ input: given, signal }) {
        const result = await request("tools/call", { name, arguments: given }, signal);
        return withinResultLimit(resultOfCall(isObject(result) ? result : {}));
      },
    };
  });
}
