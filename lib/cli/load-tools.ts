import type { Compiled } from "@/lib/domain/analysis";
import { createSandbox, type Sandbox } from "@/lib/sandbox/sandbox";
import { compileSources } from "@/lib/sources/compile";
import { type Connected, connectTools } from "./connect-tools";
import { readToolsFile } from "./read-tools";
import type { ReachFlags } from "./run-flags";

/**
 * Reads and compiles a TOOLS file. Pass a sandbox and the flags if the tools will then run.
 * The MCP servers that it starts end with this process.
 */
export async function loadTools(
  path: string,
  sandbox: Sandbox = createSandbox(),
  flags: ReachFlags = {},
): Promise<Compiled & Connected> {
  const connected = await connectTools(await readToolsFile(path), flags);
  const compiled = await compileSources(connected.sources, sandbox);
  return { ...connected, ...compiled, problems: [...connected.problems, ...compiled.problems] };
}
