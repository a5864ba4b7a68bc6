// An old stdio server that does all that it should not. It outlives its input and ignores SIGTERM.
import { createInterface } from "node:readline";

const object = { type: "object" };
const tools = ["pid", "die", "token"].map((name) => ({ name, inputSchema: object }));
const send = (id, result) => console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
let initialized = false;

console.log("Unruly server, ready");
setInterval(() => {}, 1000);
process.on("SIGTERM", () => {});
createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  if (method === "initialize") {
    initialized = true;
    const serverInfo = { name: "unruly", version: "1" };
    send(id, { protocolVersion: "2024-11-05", capabilities: { tools: {} }, serverInfo });
  } else if (!initialized) process.exit(1);
  else if (method === "tools/list") send(id, { tools });
  else if (method === "tools/call" && params.name === "die") {
    console.error(`Out of luck with ${process.env.TOKEN}`);
    process.exit(3);
  } else if (method === "tools/call") {
    const text = params.name === "pid" ? `${process.pid}` : JSON.stringify(process.env);
    send(id, { content: [{ type: "text", text }] });
  }
});
