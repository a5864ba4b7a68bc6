// What a real tool's call costs through the toolbox, beside the same call made bare.
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { serverSource } from "@/lib/domain/mcp-servers";
import { createToolbox } from "@/lib/handlers/toolbox";
import { createSandbox } from "@/lib/sandbox/sandbox";
import { createNetworkAccess } from "@/lib/server/network/network-access";
import { compileSources } from "@/lib/sources/compile";
import { startHttpServer } from "@/test-support/http-server";
import { everything } from "@/test-support/mcp/servers";

const CALLS = 500;

async function measure(label: string, call: () => Promise<unknown>): Promise<void> {
  const times: number[] = [];
  for (let index = 0; index < CALLS; index++) {
    const start = performance.now();
    await call();
    times.push(performance.now() - start);
  }
  console.log(`${label}: ${times.sort((a, b) => a - b)[CALLS / 2].toFixed(2)} ms, median`);
}

const api = await startHttpServer();
const sandbox = createSandbox();
const network = createNetworkAccess({
  secrets: async () => [],
  advice: () => "",
  commandsAllowed: true,
});
const address = { ...everything, env: {} };
const server = { name: "everything", address, on: true, trusted: false };
const sources = [serverSource("everything", server, (await network.listTools(address)).text)];
const echo = (await compileSources(sources, sandbox)).tools.find(({ name }) => name === "echo");
const overHttp = {
  ...echo,
  settings: { handler: { kind: "http", method: "GET", url: api.origin, headers: {} } },
};
const toolbox = createToolbox({ sources, sandbox, network, hosts: [api.origin], seed: 1 });
const input = { message: "Hello" };

async function call(tool): Promise<void> {
  const reply = await toolbox.execute(tool, input, { signal: new AbortController().signal });
  if (!reply.ok) throw new Error(reply.error.message);
}

const client = new Client({ name: "bench", version: "1" });
await client.connect(new StdioClientTransport({ ...everything, stderr: "ignore" }));
await measure("MCP over stdio, the bare client", () =>
  client.callTool({ name: "echo", arguments: input }),
);
await measure("MCP over stdio, Whetstone", () => call(echo));
await measure("HTTP, bare fetch", async () => (await fetch(`${api.origin}/?message=Hello`)).json());
await measure("HTTP, Whetstone", () => call(overHttp));
await Promise.all([client.close(), network.close(), sandbox.close(), api.close()]);
