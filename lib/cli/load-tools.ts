import type { Compiled } from "@/lib/domain/analysis";
import { InputError } from "@/lib/domain/input-error";
import { describeProblem } from "@/lib/domain/problems";
import { createSandbox, type Sandbox } from "@/lib/sandbox/sandbox";
import { compileSources } from "@/lib/sources/compile";
import { type Connected, connectTools } from "./connect-tools";
import { readToolsFile } from "./read-tools";
import type { ReachFlags } from "./run-flags";
import { plain } from "./terminal";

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

/** For a command that needs tools to run: it refuses a file with none, and prints what is wrong with the rest. */
export async function loadWorkingTools(
  path: string,
  sandbox: Sandbox,
  flags: ReachFlags,
): ReturnType<typeof loadTools> {
  const loaded = await loadTools(path, sandbox, flags);
  if (loaded.tools.length === 0) {
    throw new InputError(
      loaded.problems.map(describeProblem).join("\n") || `${path} has no tools.`,
    );
  }
  for (const problem of loaded.problems) {
    console.error(plain(`${problem.severity}: ${describeProblem(problem)}`));
  }
  return loaded;
}
