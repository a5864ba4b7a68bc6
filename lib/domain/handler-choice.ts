import { originIn } from "./origins";
import type { Source } from "./source";
import type { ToolSpec } from "./tool";
import type { HandlerKind } from "./toolbox";

/** The next step for a tool whose own code cannot run. */
export function howToRun({ native }: Pick<ToolSpec, "native">): string {
  return native
    ? "To run it for real, build it in whetstone.tools.ts."
    : "To run it for real, name its file on the command line and add `--native`.";
}

/** What answers a tool's calls. Where its own handler is off or cannot run, a mock does, for `reason`. */
export function chooseHandler(
  { settings, implementation, mockReason, usesFetch, native }: ToolSpec,
  { sources, hosts = [] }: { sources: Source[]; hosts?: string[] },
): { kind: HandlerKind; reason?: string } {
  const handler = settings?.handler;
  const mock = (reason?: string) => ({ kind: "mock" as const, reason });
  if (handler?.kind === "http" && !hosts.includes(originIn(handler.url) ?? "")) {
    return mock("The host of its HTTP request is not allowed.");
  }
  if (handler?.kind === "mcp" && !sources.find(({ id }) => id === handler.sourceId)?.server?.on) {
    return mock("Its MCP server is off.");
  }
  if (handler) return { kind: handler.kind };
  if (implementation === "none") {
    return mock(mockReason && `${mockReason} ${howToRun({ native })}`);
  }
  if (usesFetch && hosts.length === 0) return mock("It uses `fetch`, and no host is allowed.");
  return { kind: "code" };
}
