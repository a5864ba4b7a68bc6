// An MCP server whose one tool gives back the text of its arguments untouched, as structured
// content. It never parses them, so it rounds nothing. Run as a program, it speaks over stdio.
import { createInterface } from "node:readline";

const TOOL = `{"name":"echo","description":"Echoes","inputSchema":{"type":"object","properties":{"value":{},"id":{"type":"integer","maximum":9223372036854775807}}}}`;

export function answerTo(request) {
  const { id, method } = JSON.parse(request);
  if (id === undefined) return undefined;
  const given = request.match(/"arguments":(\{"value":.*,"id":-1\})/s)?.[1];
  const result = {
    initialize: `{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"echo","version":"1"}}`,
    "tools/list": `{"tools":[${TOOL}]}`,
    "tools/call": `{"content":[],"structuredContent":${given}}`,
  }[method];
  const rest = result ? `"result":${result}` : `"error":{"code":-32601,"message":"No such method"}`;
  return `{"jsonrpc":"2.0","id":${JSON.stringify(id)},${rest}}`;
}

if (process.argv[1] === import.meta.filename) {
  createInterface(process.stdin).on("line", (line) => console.log(answerTo(line) ?? ""));
}
