import { z } from "zod";
import { addressText } from "@/lib/domain/mcp-servers";
import { SIGN_IN_CALLBACK, signInEntry } from "@/lib/domain/mcp-sign-in";
import { ModelSettings } from "@/lib/domain/model";
import { McpToolListing, OpenApiSummary } from "@/lib/domain/network-access";
import { originIn, splitLogin } from "@/lib/domain/origins";
import { McpServer, ServerAddress, SourceFile } from "@/lib/domain/source";
import { HttpHandler, MockHandler } from "@/lib/domain/tool";
import { readApi } from "@/lib/sources/openapi/read-api";
import { readServers } from "@/lib/sources/read-servers";
import { createResultCollector } from "@/lib/trace/recorded-results";
import { InputError } from "@/lib/utils/errors";
import { runTask } from "@/lib/utils/event-loop";
import { requireOrigin } from "../config";
import { keepSecrets } from "../network/keep-secrets";
import { moveHandlerSecrets, moveServerSecrets } from "../network/move-secrets";
import { turnsUpTo, withEvents } from "../runs/conversation";
import { operation } from "./operation";

/** None of these returns a secret, and only `listTools` and those that sign in contact a server. */
export const connections = {
  /** The servers of an `mcpServers` block, all turned off, with their secrets moved to the store. */
  readServers: operation
    .input(SourceFile)
    .output(z.array(McpServer))
    .handler(async ({ context, input }) => {
      const servers: McpServer[] = [];
      for (const { name, address: given } of readServers(input, process.cwd())) {
        const { address } = await keepSecrets(context.secrets, (taken) =>
          moveServerSecrets(given, name, taken),
        );
        servers.push({ name, address, on: false, trusted: false });
      }
      return servers;
    }),

  readApi: operation
    .input(SourceFile)
    .output(OpenApiSummary)
    .handler(({ input }) =>
      runTask({ name: "readApi", characters: input.text.length }, readApi, input),
    ),

  /** The handler, with any key that was typed into it moved to the store. */
  checkHandler: operation
    .input(HttpHandler)
    .output(HttpHandler)
    .handler(async ({ context, input }) => {
      if (!originIn(splitLogin(input.url).url)) {
        throw new InputError(
          "The URL must start with http:// or https:// and a host, with no argument or secret in it.",
        );
      }
      return (await keepSecrets(context.secrets, (taken) => moveHandlerSecrets(input, taken)))
        .handler;
    }),

  /** The settings, with any credential in their base URL moved to the store. */
  checkModel: operation
    .input(ModelSettings)
    .output(ModelSettings)
    .handler(({ context, input }) => context.projects.storeModelSecrets(input)),

  /** Restarts the server first. With `needsSignIn`, there is no list until the user has signed in. */
  listTools: operation
    .input(ServerAddress)
    .output(McpToolListing.extend({ needsSignIn: z.boolean().optional() }))
    .handler(async ({ context, input }) => {
      await context.network.disconnect(input);
      return context.network.listTools(input).catch((error) => {
        if (!error.needsSignIn) throw error;
        return { text: "", warnings: [], needsSignIn: true };
      });
    }),

  /** Gives the page on which the user signs in. `origin` is Whetstone's own, as the browser sees it. */
  beginSignIn: operation
    .input(z.object({ address: ServerAddress, origin: z.string() }))
    .output(z.string())
    .handler(async ({ context: { network, secrets }, input: { address, origin } }) => {
      const redirectUrl = requireOrigin(origin, "Whetstone's address") + SIGN_IN_CALLBACK;
      const page = await network.beginSignIn(address, redirectUrl);
      // The page waits for a token to appear, so one that the server refuses must go.
      await secrets.remove(signInEntry(addressText(address)));
      return page;
    }),

  /** Takes the query that the browser came back with, and gives the server's URL. */
  finishSignIn: operation
    .input(z.record(z.string(), z.string()))
    .output(z.string())
    .handler(({ context, input }) => context.network.finishSignIn(input)),

  disconnect: operation
    .input(ServerAddress)
    .output(z.void())
    .handler(({ context, input }) => context.network.disconnect(input)),

  /** What a tool answered in a run and its earlier turns. */
  recordedResults: operation
    .input(z.object({ runId: z.string(), toolId: z.string() }))
    .output(MockHandler.shape.byArguments)
    .handler(async ({ context: { runStore }, input: { runId, toolId } }) => {
      const turns = await withEvents(runStore, await turnsUpTo(runStore, runId), "results");
      const results = createResultCollector();
      turns.forEach(results.add);
      const name = turns.at(-1)?.setup.tools.find(({ id }) => id === toolId)?.name ?? toolId;
      return results.mockOf(name)?.byArguments ?? [];
    }),
};
