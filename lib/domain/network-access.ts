import type { Json, JsonObject } from "./json";
import type { ServerAddress } from "./source";
import type { HttpHandler } from "./tool";
import type { HandlerReply } from "./toolbox";

/** Follows no redirect. */
export type Fetch = (url: string, init: RequestInit) => Promise<Response>;

/** That a secret exists, and the one origin or command that it goes to. Its value stays on the server. */
export type SecretEntry = { scope: string; name: string };

/** A server's tools as a JSON document, and what was odd about the listing. */
export type Listing = { text: string; warnings: string[] };

export type McpCall = { name: string; inputSchema: JsonObject; input: JsonObject };

/** What tools can reach beyond this process. */
export type NetworkAccess = {
  fetch: Fetch;
  /** Gives the function that finds a scope's secrets by name. That one throws if there is none. */
  secretsOf: (scope: string) => Promise<(name: string) => string>;
  /** Gives the function that hides the secrets of these scopes in what their servers answer. */
  masker: (scopes: string[]) => Promise<<Value extends Json>(value: Value) => Value>;
  listTools: (address: ServerAddress) => Promise<Listing>;
  /** `checkAllowed` runs before the server is started and before the call is sent. It throws to refuse. */
  callTool: (
    address: ServerAddress,
    call: McpCall,
    signal: AbortSignal,
    checkAllowed?: () => Promise<void>,
  ) => Promise<HandlerReply>;
  disconnect: (address: ServerAddress) => Promise<void>;
  close: () => Promise<void>;
};

/** One operation of an OpenAPI document, as a tool whose URL still lacks the API's address. */
export type Operation = {
  name: string;
  description: string;
  inputSchema: JsonObject;
  outputSchema?: JsonObject;
  handler: HttpHandler;
};

export type Api = {
  title: string;
  /** Empty if the document gives no full address. */
  baseUrl: string;
  operations: Operation[];
  /** What was left out, and why. */
  warnings: string[];
};

/** That an origin has a key, and where from. The key itself never leaves the server. */
export type KeyEntry = { origin: string; from: "environment" | "settings"; variable?: string };
