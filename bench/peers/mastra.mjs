// Mastra's own HTTP server, with an agent that stores its messages. It runs in Mastra's folder.
import { once } from "node:events";
import { Agent } from "@mastra/core/agent";
import { Mastra } from "@mastra/core/mastra";
import { createNodeServer } from "@mastra/deployer/server";
import { LibSQLStore } from "@mastra/libsql";
import { Memory } from "@mastra/memory";

const [toolsFile, url] = process.argv.slice(2);
const agent = new Agent({
  id: "bench",
  name: "bench",
  instructions: "",
  model: { id: "custom/mock", url, apiKey: "unused" },
  tools: { ...(await import(toolsFile)) },
  memory: new Memory(),
});
const mastra = new Mastra({
  agents: { agent },
  storage: new LibSQLStore({ id: "bench", url: `file:${process.env.HOME}/mastra.db` }),
  server: { host: "127.0.0.1", port: 0 },
  logger: false,
});
const server = await createNodeServer(mastra, { tools: {} });
if (!server.listening) await once(server, "listening");
console.log(`Serving at http://127.0.0.1:${server.address().port}`);
