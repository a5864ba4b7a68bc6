import { ModelSettings } from "@/lib/domain/model";
import type { Api, Listing, NetworkAccess, SecretEntry } from "@/lib/domain/network-access";
import { originIn, splitLogin } from "@/lib/domain/origins";
import { type McpServer, ServerAddress, SourceFile } from "@/lib/domain/source";
import { HttpHandler, type MockHandler } from "@/lib/domain/tool";
import { readApi } from "@/lib/sources/openapi/read-api";
import { readServers } from "@/lib/sources/read-servers";
import type { RunStore } from "@/lib/store/runs/run-store";
import { createRecorder } from "@/lib/trace/recorded-results";
import { InputError } from "@/lib/utils/errors";
import { runTask } from "@/lib/utils/event-loop";
import { checkInput } from "../check-input";
import { withModelSecretsStored } from "../projects/project-secrets";
import { turnsUpTo, withEvents } from "../runs/conversation";
import { keepSecrets } from "./keep-secrets";
import { moveHandlerSecrets, moveServerSecrets } from "./move-secrets";
import type { SecretStore } from "./secrets";

/** What app/ may do to connect tools. None of it gives a secret out, and only `listTools` contacts anything. */
export type Connections = {
  /** The servers of an `mcpServers` block, all off, with their secrets moved to the store. */
  readServers: (file: unknown) => Promise<McpServer[]>;
  readApi: (file: unknown) => Promise<Api>;
  /** The handler with any key that was typed into it moved to the store. */
  checkHandler: (handler: unknown) => Promise<HttpHandler>;
  /** The settings with any credential in their base URL moved to the store. */
  checkModel: (settings: unknown) => Promise<ModelSettings>;
  /** Starts the server afresh. */
  listTools: (address: unknown) => Promise<Listing>;
  disconnect: (address: unknown) => Promise<void>;
  /** What a tool answered in a run and its earlier turns. */
  recordedResults: (runId: string, toolId: string) => Promise<MockHandler["byArguments"]>;
  secrets: () => Promise<SecretEntry[]>;
  setSecret: SecretStore["set"];
  removeSecret: SecretStore["remove"];
};

export function createConnections(
  store: SecretStore,
  network: NetworkAccess,
  runs: RunStore,
): Connections {
  const fileOf = (given: unknown): SourceFile => checkInput(SourceFile, given, "The file");
  const addressOf = (given: unknown): ServerAddress =>
    checkInput(ServerAddress, given, "The server");

  return {
    async readServers(file) {
      const servers: McpServer[] = [];
      for (const { name, address: given } of readServers(fileOf(file))) {
        const { address } = await keepSecrets(store, (taken) =>
          moveServerSecrets(given, name, taken),
        );
        servers.push({ name, address, on: false, trusted: false });
      }
      return servers;
    },
    async readApi(given) {
      const file = fileOf(given);
      return runTask({ name: "readApi", characters: file.text.length }, readApi, file);
    },
    async checkHandler(given) {
      const handler = checkInput(HttpHandler, given, "The request");
      if (!originIn(splitLogin(handler.url).url)) {
        throw new InputError(
          "The URL must start with http:// or https:// and a host, with no argument or secret in it.",
        );
      }
      return (await keepSecrets(store, (taken) => moveHandlerSecrets(handler, taken))).handler;
    },
    checkModel: async (given) =>
      withModelSecretsStored(checkInput(ModelSettings, given, "The model"), store),
    async listTools(given) {
      const address = addressOf(given);
      await network.disconnect(address);
      return network.listTools(address);
    },
    disconnect: async (address) => network.disconnect(addressOf(address)),
    async recordedResults(runId, toolId) {
      const turns = await withEvents(runs, await turnsUpTo(runs, runId), "results");
      const recorder = createRecorder();
      turns.forEach(recorder.add);
      const name = turns.at(-1)?.setup.tools.find(({ id }) => id === toolId)?.name ?? toolId;
      return recorder.mockOf(name)?.byArguments ?? [];
    },
    secrets: async () =>
      (await store.all())
        .filter(({ isPublic }) => !isPublic)
        .map(({ name, scope }) => ({ name, scope })),
    setSecret: store.set,
    removeSecret: store.remove,
  };
}
