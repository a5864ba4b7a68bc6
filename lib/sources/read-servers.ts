import { z } from "zod";
import type { Json } from "@/lib/domain/json";
import { LIMITS } from "@/lib/domain/limits";
import { mapAddress } from "@/lib/domain/mcp-servers";
import { originIn, splitLogin } from "@/lib/domain/origins";
import type { ServerAddress, SourceFile } from "@/lib/domain/source";
import { InputError } from "@/lib/utils/errors";
import { asText, atPath, isNumeric, isObject } from "@/lib/utils/json";
import { readValue } from "./documents/read-document";
import { withEditorVariables } from "./editor-variables";

type ListedServer = { name: string; address: ServerAddress; disabled: boolean };

/** Editors write a variable as `${env:NAME}` or `${input:some-id}`, and all become `${NAME}`. */
const Text = z
  .union([z.string(), z.custom<Json>(isNumeric), z.boolean()], "Expected text")
  .transform((value) =>
    asText(value).replace(
      /\$\{(?:env|input):([\w.-]+)\}/g,
      (_, name: string) => `\${${name.replace(/\W/g, "_")}}`,
    ),
  );
const Texts = z.record(z.string(), Text).default({});

const Entry = z.object({
  command: z.string().trim().min(1).optional(),
  args: z.array(Text).default([]),
  env: Texts,
  cwd: z.string().optional(),
  url: Text.optional(),
  serverUrl: Text.optional(),
  httpUrl: Text.optional(),
  headers: Texts,
  type: z.string().optional(),
  disabled: z.boolean().default(false),
});

function readServer(name: string, value: Json): ListedServer {
  const refusal = (why: string): InputError => new InputError(`The server \`${name}\` ${why}.`);
  const parsed = Entry.safeParse(value);
  if (!parsed.success) {
    const [{ path = [], message = "" } = {}] = parsed.error.issues;
    throw refusal(`is not valid: ${[...path, message].join(": ")}`);
  }
  const { command, args, env, cwd, headers, type, disabled, ...urls } = parsed.data;
  if (command) return { name, disabled, address: { command, args, env, ...(cwd && { cwd }) } };
  const url = (urls.httpUrl ?? urls.url ?? urls.serverUrl)?.trim();
  if (!url) throw refusal("needs a `command` or a `url`");
  if (type?.toLowerCase() === "sse") {
    throw refusal("uses the retired SSE transport. Give its Streamable HTTP URL, often /mcp");
  }
  if (!originIn(splitLogin(url).url)) {
    throw refusal("needs a URL that starts with http:// or https:// and a host");
  }
  return { name, disabled, address: { url, headers } };
}

/** The servers in an `mcpServers` block, as desktop clients and editors write it. `workspace` is the folder that an editor would have open. */
export function readServers({ path, text }: SourceFile, workspace: string): ListedServer[] {
  // People copy the block without the braces around it.
  const whole = /^\s*"mcpServers"/.test(text) ? `{${text.replace(/,\s*$/, "")}}` : text;
  const value = readValue({ path, text: whole });
  const block = [["mcpServers"], ["servers"], ["mcp", "servers"]]
    .map((steps) => atPath(value, steps))
    .find(isObject);
  const entries = Object.entries(block ?? {});
  if (entries.length === 0) throw new InputError(`${path} has no servers under \`mcpServers\`.`);
  if (entries.length > LIMITS.mcpServers) {
    throw new InputError(`${path} has more than the limit of ${LIMITS.mcpServers} servers.`);
  }
  const filled = (part: string): string => withEditorVariables(part, workspace);
  return entries.map(([name, entry]) => {
    const server = readServer(name, entry);
    const address = mapAddress(server.address, filled);
    if ("command" in address && address.cwd) address.cwd = filled(address.cwd);
    return { ...server, address };
  });
}
