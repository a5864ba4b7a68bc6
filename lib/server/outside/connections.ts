import type { Api, Listing, Outside, SecretEntry } from "@/lib/domain/outside";
import { originIn } from "@/lib/domain/reach";
import { type McpServer, ServerAddress, SourceFile } from "@/lib/domain/source";
import { HttpHandler, type MockHandler } from "@/lib/domain/tool";
import { readApi } from "@/lib/sources/openapi/read-api";
import { readServers } from "@/lib/sources/read-servers";
import type { RunStore } from "@/lib/store/runs/run-store";
import { createRecorder } from "@/lib/trace/recorded-results";
import { InputError } from "@/lib/utils/errors";
import { runTask } from "@/lib/utils/event-loop";
import { checkInput } from "../check-input";
import { turnsUpTo, withEvents } from "../runs/conversation";
import type { Secret } from "./create-outside";
import { moveHandlerSecrets, moveServerSecrets } from "./move-secrets";
import type { SecretStore } from "./secrets";

/** What app/ may do to connect tools. None of it gives a secret out, and only `listTools` contacts anything. */
export type Connections = {
  /** The servers of an `mcpServers` block, all off, with their secrets moved to the store. */
  readServers: (file: unknown) => Promise<McpServer[]>;
  readApi: (file: unknown) => Promise<Api>;
  /** The handler with any key that was typed into it moved to the store. */
  checkHandler: (handler: unknown) => Promise<HttpHandler>;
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
  outside: Outside,
  runs: RunStore,
): Connections {
  const fileOf = (given: unknown): SourceFile => checkInput(SourceFile, given, "The file");
  const addressOf = (given: unknown): ServerAddress =>
    checkInput(ServerAddress, given, "The server");

  /** Stores what `move` finds, under names that replace no other project's secret. */
  async function keep<Moved extends { secrets: Secret[] }>(
    move: (taken: string[]) => Moved,
  ): Promise<Moved> {
    const stored = await store.all();
    const clashes = ({ name, scope, value }: Secret): boolean =>
      stored.some((old) => old.name === name && old.scope === scope && old.value !== value);
    for (const taken: string[] = []; ; ) {
      const moved = move(taken);
      const clash = moved.secrets.find(clashes);
      if (clash) taken.push(clash.name);
      else {
        for (const secret of moved.secrets) await store.set(secret);
        return moved;
      }
    }
  }

  return {
    async readServers(file) {
      const servers: McpServer[] = [];
      for (const { name, address: given } of readServers(fileOf(file))) {
        const { address } = await keep((taken) => moveServerSecrets(given, name, taken));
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
      const origin = originIn(handler.url);
      if (!origin) {
        throw new InputError(
          "The URL must start with http:// or https:// and a host, with no argument, secret or password in it.",
        );
      }
      return (await keep((taken) => moveHandlerSecrets(handler, origin, taken))).handler;
    },
    async listTools(given) {
      const address = addressOf(given);
      await outside.disconnect(address);
      return outside.listTools(address);
    },
    disconnect: async (address) => outside.disconnect(addressOf(address)),
    async recordedResults(runId, toolId) {
      const turns = await withEvents(runs, await turnsUpTo(runs, runId), "results");
      const recorder = createRecorder();
      turns.forEach(recorder.add);
      const name = turns.at(-1)?.setup.tools.find(({ id }) => id === toolId)?.name ?? toolId;
      return recorder.mockOf(name)?.byArguments ?? [];
    },
    secrets: async () => (await store.all()).map(({ name, scope }) => ({ name, scope })),
    setSecret: store.set,
    removeSecret: store.remove,
  };
}
