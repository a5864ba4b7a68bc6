import {
  Client,
  type JSONRPCMessage,
  ProtocolError,
  type Tool,
  type Transport,
} from "@modelcontextprotocol/client";
import { z } from "zod";
import type { Json, JsonObject } from "@/lib/domain/json";
import { LIMITS } from "@/lib/domain/limits";
import type { Fetch, McpCall } from "@/lib/domain/network-access";
import type { ServerAddress } from "@/lib/domain/source";
import type { HandlerError, HandlerReply } from "@/lib/domain/toolbox";
import { messageOf } from "@/lib/utils/errors";
import { networkFailure, throwFailure } from "@/lib/utils/network-failure";
import { resultOfCall } from "./call-result";
import { type Credentials, createHttpTransport } from "./http-transport";
import { createProcessTransport } from "./process-transport";

/** The agent loop applies its own timeout to tool calls. */
const NO_TIMEOUT = 2 ** 31 - 1;
/** An older server may never answer the first request of the newest protocol revision. */
const PROBE_MS = 20_000;

type Page = { tools: Json[]; nextCursor?: string };

type Parts = { fetch: Fetch; onClose: () => void; credentials?: Credentials };

export type McpConnection = {
  /** What the server wants a model to be told about using its tools. */
  instructions?: string;
  /** Whether `x-mcp-header` arguments are copied to headers, as in the newest revision over HTTP. */
  copiesHeaders: boolean;
  listPage: (cursor: string | undefined) => Promise<Page>;
  call: (call: McpCall, signal: AbortSignal) => Promise<HandlerReply>;
  close: () => Promise<void>;
};

const RawPage = z.object({ listed: z.array(z.any()), nextCursor: z.string().optional() });

/** The client rejects a whole list for one invalid tool, so the tools are moved to another key. */
function withToolsMoved(message: JSONRPCMessage): JSONRPCMessage {
  if (!("result" in message) || !Array.isArray(message.result.tools)) return message;
  const { tools, nextCursor, ...rest } = message.result;
  const next = nextCursor === null || nextCursor === undefined ? {} : { nextCursor };
  return { ...message, result: { ...rest, ...next, tools: [], listed: tools } };
}

function failureOf(error: unknown): HandlerError {
  const causes: Record<string, unknown>[] = [];
  for (let cause = error; cause instanceof Error; cause = cause.cause) causes.push({ ...cause });
  const known = causes.find(({ failure }) => failure)?.failure;
  if (known) return known as HandlerError;
  if (error instanceof ProtocolError) return { message: error.message, code: String(error.code) };
  const { status } = error as { status?: unknown };
  if (typeof status === "number") return { message: messageOf(error), status };
  return networkFailure(error);
}

async function open(
  address: ServerAddress,
  { fetch, onClose, credentials }: Parts,
  mode: "auto" | "legacy",
): Promise<McpConnection> {
  const child = "command" in address ? createProcessTransport(address) : undefined;
  const http = "url" in address ? createHttpTransport(address, fetch, credentials) : undefined;
  const transport = (http ?? child) as Transport;
  const client = new Client(
    { name: "whetstone", version: "1" },
    { versionNegotiation: { mode, probe: child && { timeoutMs: PROBE_MS } } },
  );
  const timeout = LIMITS.mcpAnswerMs;

  function explained(error: unknown, code = "ECONNRESET"): HandlerError {
    const exitMessage = error instanceof ProtocolError ? undefined : child?.exitMessage();
    return exitMessage ? { message: exitMessage, code } : failureOf(error);
  }

  try {
    await client.connect(transport, { timeout });
  } catch (error) {
    const failure = { ...explained(error, "ECONNREFUSED") };
    // The client's own message would quote the whole page, or list each way in which the JSON is not MCP's.
    const isRefusal = error instanceof ProtocolError || /protocol version/i.test(failure.message);
    if (!isRefusal) failure.message = http?.wrongAnswer() ?? failure.message;
    await transport.close();
    throwFailure(failure);
  }
  const deliver = transport.onmessage;
  transport.onmessage = (message, extra) => deliver?.(withToolsMoved(message), extra);
  client.onclose = onClose;

  async function close(): Promise<void> {
    onClose();
    await client.close();
  }

  return {
    close,
    instructions: client.getInstructions()?.trim() || undefined,
    copiesHeaders: !child && client.getProtocolEra() === "modern",

    async listPage(cursor) {
      if (!client.getServerCapabilities()?.tools) return { tools: [] };
      const params = cursor === undefined ? {} : { cursor };
      const { listed, nextCursor } = await client
        .request({ method: "tools/list", params }, RawPage, { timeout })
        .catch((error) => throwFailure(explained(error)));
      return { tools: listed, nextCursor };
    },

    async call({ name, inputSchema, input }, signal) {
      let result: JsonObject;
      try {
        // No output schema is passed: the agent loop validates results, and shows invalid ones.
        const toolDefinition = { name, inputSchema } as Tool;
        const options = { signal, timeout: NO_TIMEOUT, toolDefinition };
        result = (await client.callTool({ name, arguments: input }, options)) as JsonObject;
      } catch (error) {
        const failure = explained(error);
        // The server has forgotten the session, so the next call opens another.
        if (transport.sessionId && [400, 404].includes(failure.status ?? 0)) void close();
        return { ok: false, error: failure };
      }
      try {
        return { ok: true, value: resultOfCall(result) };
      } catch (error) {
        return { ok: false, error: { message: messageOf(error) } };
      }
    },
  };
}

/** Uses the newest protocol revision that the server supports. A thrown error has a `failure`. */
export async function connect(address: ServerAddress, parts: Parts): Promise<McpConnection> {
  try {
    return await open(address, parts, "auto");
  } catch (error) {
    // Some old servers exit on any first request but `initialize`.
    if ("url" in address) throw error;
    return open(address, parts, "legacy");
  }
}
