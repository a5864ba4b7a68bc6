import { mapAddress, scopeOf } from "@/lib/domain/mcp-servers";
import type { NetworkAccess } from "@/lib/domain/network-access";
import type { Project } from "@/lib/domain/project";
import { withSecrets } from "@/lib/domain/secret-references";
import { namesOrdinarySetting } from "@/lib/domain/secrets/names";
import type { McpServer, Source } from "@/lib/domain/source";
import type { ProjectStore } from "@/lib/store/project-store";
import type { UncheckedProjects } from "@/lib/store/unchecked-projects";
import { isInputError } from "@/lib/utils/errors";
import { canonicalJson } from "@/lib/utils/json";
import { moveServerSecrets } from "../network/move-secrets";
import type { Secret, SecretStore } from "../network/secrets";
import {
  withModelSecretsStored,
  withSecretsStored,
  withServerSecretsStored,
} from "./project-secrets";

type Parts = {
  unchecked: UncheckedProjects;
  projects: ProjectStore;
  secrets: SecretStore;
  network: NetworkAccess;
};

/** Version 0.1.0 left such a value in place, so the user stored it on purpose. */
const SHORT_WORD = /^(.{0,7}|[a-z_-]{1,16})$/;

/** The stored secrets of a server that would stay in its address if it were added today. */
function mistakenForSecrets({ address, name: serverName }: McpServer, stored: Secret[]): Secret[] {
  const values = "url" in address ? address.headers : address.env;
  return stored.filter(({ scope, name, value }) => {
    const [setting] = Object.entries(values).find(([, text]) => text === `\${${name}}`) ?? [];
    if (!setting || scope !== scopeOf(address)) return false;
    if (SHORT_WORD.test(value) && !namesOrdinarySetting(setting)) return false;
    const alone = { command: "", args: [], env: { [setting]: value } };
    return moveServerSecrets(alone, serverName, []).secrets.length === 0;
  });
}

async function withOrdinaryValuesRestored(
  server: McpServer,
  secrets: SecretStore,
): Promise<McpServer> {
  const wrong = mistakenForSecrets(server, await secrets.all());
  const textOf = (name: string): string =>
    wrong.find((secret) => secret.name === name)?.value ?? `\${${name}}`;
  const address = mapAddress(server.address, (text) => withSecrets(text, textOf));
  // Stored experiments and earlier project files still ask for them by name.
  for (const secret of wrong) await secrets.makePublic(secret);
  return withServerSecretsStored({ ...server, address }, secrets, scopeOf(server.address));
}

/** A list of tools was stored with those values masked, and only its server knows the original text. */
async function listedAgain(source: Source, network: NetworkAccess): Promise<Source> {
  const [file] = source.files;
  if (!source.server?.on || !file?.text.includes("••••")) return source;
  const listing = await network.listTools(source.server.address).catch(() => undefined);
  return listing ? { ...source, files: [{ ...file, text: listing.text }] } : source;
}

/**
 * Brings projects that version 0.1.0 saved under today's rules, once: ordinary values that it took for
 * secrets go back into their addresses, and credentials that it left as plain text move to the store.
 */
export async function upgradeSecrets({
  unchecked,
  projects,
  secrets,
  network,
}: Parts): Promise<void> {
  const ids = await unchecked.ids();
  const failed = new Set<string>();

  async function changeEach(
    change: (project: Project, id: string) => Promise<Project>,
  ): Promise<void> {
    for (const id of ids) {
      const stored = await projects.get(id);
      if (!stored) continue;
      try {
        const project = await change(stored.project, id);
        if (canonicalJson(project) !== canonicalJson(stored.project))
          await unchecked.replace(stored, project);
      } catch (error) {
        // A team's server with no secret key can store nothing. The next start tries again.
        if (!isInputError(error)) throw error;
        failed.add(id);
      }
    }
  }

  await changeEach(async (project, id) => {
    const sources: Source[] = [];
    for (const source of project.sources) {
      const server = source.server && (await withOrdinaryValuesRestored(source.server, secrets));
      sources.push(server ? { ...source, server } : source);
    }
    // Runs never change, but once their credentials are in the store, those are masked in every export and share.
    for (const model of await unchecked.modelsOfRuns(id))
      await withModelSecretsStored(model, secrets);
    return withSecretsStored({ ...project, sources }, secrets);
  });
  // This is a second pass, because an ordinary value stays masked until every project that holds it is upgraded.
  await changeEach(async (project) => ({
    ...project,
    sources: await Promise.all(project.sources.map((source) => listedAgain(source, network))),
  }));
  for (const id of ids) if (!failed.has(id)) await unchecked.markChecked(id);
}
