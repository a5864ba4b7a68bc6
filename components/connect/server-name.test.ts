import { expect, it } from "vitest";
import { serverNameOf } from "./server-name";

it.each([
  ["node /home/me/weather-mcp/dist/index.js", "weather-mcp"],
  ["/usr/bin/node /srv/notes/build/index.js --verbose", "notes"],
  ["python3 C:\\work\\shop\\server.py", "shop"],
  ["npx -y @modelcontextprotocol/server-memory@latest", "server-memory"],
  ["docker run -i --rm ghcr.io/github/github-mcp-server", "github-mcp-server"],
  ["node index.js", "server"],
])("names the server of %s", (line, name) => {
  const [command, ...args] = line.split(" ");
  expect(serverNameOf(command, args)).toBe(name);
});
