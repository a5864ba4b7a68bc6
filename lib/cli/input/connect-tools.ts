import { dirname, resolve } from "node:path";
import { looksLikeOpenApi, looksLikeServers } from "@/lib/domain/document-kinds";
import { scopeOf, serverSource } from "@/lib/domain/mcp-servers";
import type { NetworkAccess } from "@/lib/domain/network-access";
import { originIn } from "@/lib/domain/origins";
import { secretNamesIn } from "@/lib/domain/secret-references";
import type { Problem, Source, SourceFile } from "@/lib/domain/source";
import { toolListOf } from "@/lib/schema/api-tool-list";
import { readEnvironment } from "@/lib/server/config";
import { moveServerSecrets } from "@/lib/server/network/move-secrets";
import { createNetworkAccess } from "@/lib/server/network/network-access";
import { type Secret, valuesToHide } from "@/lib/server/network/secrets";
import { workspaceOf } from "@/lib/sources/editor-variables";
import { InputError, isInputError } from "@/lib/utils/errors";
import type { NetworkFlags } from "../flags/run-flags";
import { localSignIns } from "./local-sign-ins";

export type Connected = { sources: Source[]; problems: Problem[]; network: NetworkAccess };

// One for the process, since a command may compare the servers of two files.
const secrets: Secret[] = [];
export const network = createNetworkAccess({
  secrets: async () => secrets,
  advice: (name) => `Set that variable and, for an HTTP tool, give --secret ${name}=ORIGIN.`,
  commandsAllowed: true,
  signIn: { store: localSignIns, advice: (url) => `Run \`whetstone login ${url}\`.` },
});

export const givenSecrets = (): string[] => valuesToHide(secrets);

function fromEnvironment(name: string, scope: string): Secret[] {
  const environment = readEnvironment();
  const value = Object.hasOwn(environment, name) && environment[name]?.trim();
  return value ? [{ name, scope, value }] : [];
}

/** A file cannot bind a variable to a host: only the one who runs the command can. */
function secretOfFlag(text: string): Secret[] {
  const [, name = "", url = ""] = text.match(/^(\w+)=(.*)$/) ?? [];
  const origin = originIn(url);
  const found = origin ? fromEnvironment(name, origin) : [];
  if (found.length > 0) return found;
  throw new InputError(
    "--secret takes the name of a variable that is set, and its host: API_KEY=https://api.example.com.",
  );
}

async function startServers(
  file: SourceFile,
  { sources, problems }: Connected,
  { trusted, root }: { trusted: boolean; root: string },
): Promise<void> {
  const { readServers } = await import("@/lib/sources/read-servers");
  const servers = readServers(file, workspaceOf(dirname(resolve(root, file.path)))).filter(
    ({ disabled }) => !disabled,
  );
  const started = servers.map(async ({ name, address: given }) => {
    const { address, secrets: moved } = moveServerSecrets(given, name, [
      ...secrets.map((secret) => secret.name),
      ...secretNamesIn(given),
    ]);
    const named = secretNamesIn(given).flatMap((each) => fromEnvironment(each, scopeOf(address)));
    secrets.push(...moved, ...named);
    const report = (severity: Problem["severity"], message: string): void =>
      void problems.push({
        severity,
        message: `The server \`${name}\`: ${message}`,
        place: { sourceId: name, file: file.path },
      });
    const listing = await network.listTools(address).catch((error) => {
      if (!isInputError(error)) throw error;
      report("error", error.message);
    });
    for (const warning of listing?.warnings ?? []) report("warning", warning);
    return serverSource(
      name,
      { name, address, on: true, trusted, instructions: listing?.instructions },
      listing?.text,
    );
  });
  sources.push(...(await Promise.all(started)));
}

/** The sources that a TOOLS file stands for: itself, its MCP servers' tools, or an API's operations. Its paths start at `root`. */
export async function connectTools(
  source: Source,
  flags: NetworkFlags,
  root = ".",
): Promise<Connected> {
  // A search never starts a server: the user must name its file.
  const [file] = source.group ? [] : source.files;
  secrets.push(...(flags.secret ?? []).flatMap(secretOfFlag));
  const connected: Connected = { sources: [], problems: [], network };

  if (file && looksLikeServers(file.text) && flags.refusesServers) {
    throw new InputError(
      `${file.path} lists MCP servers, which run commands and get variables from your environment. If you want that, add --allow-commands.`,
    );
  }
  if (file && looksLikeServers(file.text))
    await startServers(file, connected, { trusted: flags.trustServers ?? false, root });
  else if (file && looksLikeOpenApi(file.text)) {
    const api = (await import("@/lib/sources/openapi/read-api")).readApi(file);
    const place = { sourceId: source.id, file: file.path };
    connected.sources.push({ ...source, files: [toolListOf(api, api.operations)] });
    for (const message of api.warnings)
      connected.problems.push({ severity: "warning", message, place });
  } else connected.sources.push(source);
  return connected;
}
