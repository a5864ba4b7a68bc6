import { z } from "zod";
import type { Json, JsonObject } from "./json";
import type { ServerAddress } from "./source";
import { HttpHandler, ToolDefinition } from "./tool";
import type { HandlerReply } from "./toolbox";

/** Follows no redirect. */
export type Fetch = (url: string, init: RequestInit) => Promise<Response>;

/** That a secret exists, and the one origin or command that it goes to. Its value stays on the server. */
export const SecretEntry = z.object({ scope: z.string(), name: z.string() });
export type SecretEntry = z.infer<typeof SecretEntry>;

/** A server's tools as a JSON document, and what was odd about the listing. */
export const McpToolListing = z.object({
  text: z.string(),
  warnings: z.array(z.string()),
  instructions: z.string().optional(),
});
export type McpToolListing = z.infer<typeof McpToolListing>;

export type McpCall = { name: string; inputSchema: JsonObject; input: JsonObject };

/** The network access that tools have. */
export type NetworkAccess = {
  fetch: Fetch;
  /** Gives the function that finds a scope's secrets by name. That one throws if there is none. */
  secretsOf: (scope: string) => Promise<(name: string) => string>;
  /** Gives the function that hides the secrets of these scopes in what their servers answer. */
  masker: (scopes: string[]) => Promise<<Value extends Json>(value: Value) => Value>;
  /** A thrown error has `needsSignIn` if the server asks for one. */
  listTools: (address: ServerAddress) => Promise<McpToolListing>;
  /** `checkAllowed` runs before the server is started and before the call is sent. It throws to refuse. */
  callTool: (
    address: ServerAddress,
    call: McpCall,
    signal: AbortSignal,
    checkAllowed?: () => Promise<void>,
  ) => Promise<HandlerReply>;
  /** Gives the page on which the user signs in to an MCP server. It sends the browser on to `redirectUrl`. */
  beginSignIn: (address: ServerAddress, redirectUrl: string) => Promise<string>;
  /** Takes the query that the browser came back with, and gives the server's URL. */
  finishSignIn: (query: Record<string, string | undefined>) => Promise<string>;
  disconnect: (address: ServerAddress) => Promise<void>;
  close: () => Promise<void>;
};

/** One operation of an OpenAPI document, as a tool whose URL still lacks the API's address. */
export const OpenApiOperation = ToolDefinition.extend({ handler: HttpHandler });
export type OpenApiOperation = z.infer<typeof OpenApiOperation>;

export const OpenApiSummary = z.object({
  title: z.string(),
  /** Empty if the document gives no full address. */
  baseUrl: z.string(),
  operations: z.array(OpenApiOperation),
  /** What was left out, and why. */
  warnings: z.array(z.string()),
});
export type OpenApiSummary = z.infer<typeof OpenApiSummary>;

/** That an origin has a key, and where from. The key itself never leaves the server. */
export const KeyEntry = z.object({
  origin: z.string(),
  from: z.enum(["environment", "settings"]),
  variable: z.string().optional(),
});
export type KeyEntry = z.infer<typeof KeyEntry>;
