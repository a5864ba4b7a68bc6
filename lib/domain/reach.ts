import { blankFences, withoutBom } from "./pasted-text";
import type { Project } from "./project";
import type { McpServer, ServerAddress, Source } from "./source";
import type { ToolSpec } from "./tool";
import type { HandlerKind } from "./toolbox";

/** `${NAME}` stands for a secret. */
export const SECRET = /\$\{(\w+)\}/g;

export function secretNamesIn(value: object): string[] {
  return [...new Set(Array.from(JSON.stringify(value).matchAll(SECRET), ([, name = ""]) => name))];
}

export function withSecrets(text: string, secretOf: (name: string) => string): string {
  return text.replace(SECRET, (_, name) => secretOf(name));
}

/** Gives nothing unless the URL spells out its origin, so no argument or secret can move it. */
export function originIn(url: string): string | undefined {
  const start = url.trim().match(/^https?:\/\/[^/\\?#{}@$]+(?=[/?#]|$)/i)?.[0];
  return start && URL.canParse(start) ? new URL(start).origin : undefined;
}

/** Takes `user:password@` out of a URL. The password may itself hold an @. */
export function splitLogin(text: string): { url: string; login?: string } {
  const [, scheme, login, rest] = text.trim().match(/^(https?:\/\/)([^/\\?#]*)@(.*)$/is) ?? [];
  return login ? { url: `${scheme}${rest}`, login } : { url: text };
}

/** The origin of a host as someone types it, where a bare name means https. */
export function typedOrigin(text: string): string | undefined {
  return text.includes("*")
    ? undefined
    : originIn(text.includes("://") ? text : `https://${text.trim()}`);
}

/** The command as a shell would show it, or the URL. */
export function addressText(address: ServerAddress): string {
  if ("url" in address) return address.url;
  const words = [address.command, ...address.args];
  return words.map((word) => (/^[^\s"']+$/.test(word) ? word : JSON.stringify(word))).join(" ");
}

/** What a server's secrets are bound to: its origin, or its whole command and variables. */
export function scopeOf(address: ServerAddress): string {
  if ("url" in address) return originIn(address.url) ?? "";
  const variables = Object.entries(address.env).map(([name, text]) =>
    /^\w+$/.test(name) && text === `\${${name}}` ? name : JSON.stringify(`${name}=${text}`),
  );
  const folder = address.cwd ? ` (in ${address.cwd})` : "";
  const others = variables.length > 0 ? `\nwith ${variables.sort().join(" ")}` : "";
  return `$ ${addressText(address)}${folder}${others}`;
}

/** A copy of the server's address with each text that may hold a secret changed. */
export function mapAddress(
  address: ServerAddress,
  change: (text: string) => string,
): ServerAddress {
  const each = (values: Record<string, string>): Record<string, string> =>
    Object.fromEntries(Object.entries(values).map(([name, text]) => [name, change(text)]));
  return "url" in address
    ? { url: change(address.url), headers: each(address.headers) }
    : {
        ...address,
        command: change(address.command),
        args: address.args.map(change),
        env: each(address.env),
      };
}

export function allowedHosts({ hosts }: Pick<Project, "hosts">): string[] {
  return hosts.filter(({ on }) => on).map(({ origin }) => origin);
}

export function withHost(project: Project, origin: string, on: boolean): Project {
  const hosts = new Map(project.hosts.map((host) => [host.origin, host]));
  return { ...project, hosts: [...hosts.set(origin, { origin, on }).values()] };
}

/** A server as a source. Its one file is the list of tools that it last gave. */
export function serverSource(id: string, server: McpServer, listing = ""): Source {
  const path = `${server.name.replace(/[^\w.-]+/g, "-")}.mcp.json`;
  return { kind: "files", id, files: [{ path, text: listing }], server };
}

export function withServersOff(sources: Source[]): Source[] {
  return sources.map((source) =>
    source.server ? { ...source, server: { ...source.server, on: false, trusted: false } } : source,
  );
}

/** What answers a tool's calls. Where its own handler is off or cannot run, a mock does, for `reason`. */
export function answererOf(
  { settings, implementation, mockReason, usesFetch }: ToolSpec,
  { sources, hosts = [] }: { sources: Source[]; hosts?: string[] },
): { kind: HandlerKind; reason?: string } {
  const handler = settings?.handler;
  const mock = (reason?: string) => ({ kind: "mock" as const, reason });
  if (handler?.kind === "http" && !hosts.includes(originIn(handler.url) ?? "")) {
    return mock("The host of its HTTP request is not allowed.");
  }
  if (handler?.kind === "mcp" && !sources.find(({ id }) => id === handler.sourceId)?.server?.on) {
    return mock("Its MCP server is off.");
  }
  if (handler) return { kind: handler.kind };
  if (implementation === "none") return mock(mockReason);
  if (usesFetch && hosts.length === 0) return mock("It uses `fetch`, and no host is allowed.");
  return { kind: "code" };
}

const SERVERS_KEY = /"(mcpServers|servers)"\s*:\s*\{/;
const SERVER_FIELD = /"(command|url|serverUrl|httpUrl)"\s*:\s*"/;
const TOOL_FIELD = /"(input_?schema|parameters|properties)"\s*:/i;

/** Alone, or among an editor's other settings. */
export function looksLikeServers(text: string): boolean {
  if (/^[\s{]*"?mcpServers"?\s*:/.test(text)) return true;
  const isDocument = /^(\s|\/\/.*\n)*\{/.test(blankFences(text.slice(0, 2_000)));
  return isDocument && SERVERS_KEY.test(text) && SERVER_FIELD.test(text) && !TOOL_FIELD.test(text);
}

export function looksLikeOpenApi(saved: string): boolean {
  const text = blankFences(withoutBom(saved));
  return /^\s*\{/.test(text)
    ? /"(openapi|swagger)"\s*:\s*"\d/.test(text) && /"info"\s*:/.test(text)
    : /^(openapi|swagger) *: *["']?\d/m.test(text);
}
