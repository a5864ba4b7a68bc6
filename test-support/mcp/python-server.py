"""An MCP server on the Python SDK: over stdio, or over HTTP on the port that it is given."""

import sys

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

server = MCPServer("sums")


@server.tool(annotations=ToolAnnotations(readOnlyHint=True))
def divide(a: float, b: float) -> float:
    """Divide one number by another"""
    if b == 0:
        raise ToolError("Nothing divides by zero")
    return a / b


if len(sys.argv) > 1:
    server.run("streamable-http", host="127.0.0.1", port=int(sys.argv[1]))
else:
    server.run()
