import type { Compiled } from "@/lib/domain/analysis";
import { describeProblem } from "@/lib/domain/problems";
import { createSandbox, type Sandbox } from "@/lib/sandbox/sandbox";
import { compileSources } from "@/lib/sources/compile";
import { InputError } from "@/lib/utils/errors";
import type { NetworkFlags } from "../flags/run-flags";
import { printProblems } from "../output/terminal";
import { type Connected, connectTools } from "./connect-tools";
import { NoWorkingTool } from "./no-working-tool";
import { readFromDisk } from "./read-tools";

export type LoadedTools = Compiled & Connected;

/**
 * Reads and compiles a TOOLS file. Pass a sandbox and the flags if the tools will then run.
 * A file in which no tool was even found is refused. The MCP servers that it starts end with this process.
 */
export async function loadTools(
  path: string,
  sandbox: Sandbox = createSandbox(),
  flags: NetworkFlags = {},
): Promise<LoadedTools> {
  const connected = await connectTools((await readFromDisk(path)).source, flags);
  const compiled = await compileSources(connected.sources, sandbox);
  const problems = [...connected.problems, ...compiled.problems];
  if (compiled.tools.length === 0 && !problems.some(({ tool }) => tool)) {
    throw new InputError(problems.map(describeProblem).join("\n") || `${path} has no tools.`);
  }
  return { ...connected, ...compiled, problems };
}

/** For a command that needs tools to run: it prints what is wrong with them, and stops if none is left. */
export async function loadWorkingTools(
  path: string,
  sandbox: Sandbox,
  flags: NetworkFlags,
): ReturnType<typeof loadTools> {
  const loaded = await loadTools(path, sandbox, flags);
  printProblems(loaded.problems);
  if (loaded.tools.length === 0) throw new NoWorkingTool(`No tool in ${path} loaded.`);
  return loaded;
}

/** For a command whose TOOLS may be left out. */
export async function loadToolsOrNone(
  path: string | undefined,
  sandbox: Sandbox,
  flags: NetworkFlags,
): Promise<LoadedTools> {
  if (path !== undefined) return loadWorkingTools(path, sandbox, flags);
  const empty = {
    kind: "files" as const,
    id: "tools",
    files: [{ path: "tools.json", text: "[]" }],
  };
  return { ...(await connectTools(empty, flags)), tools: [], zodVersions: {} };
}
