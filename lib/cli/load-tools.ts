import type { Compiled } from "@/lib/domain/analysis";
import type { Source } from "@/lib/domain/source";
import { createSandbox, type Sandbox } from "@/lib/sandbox/sandbox";
import { compileSources } from "@/lib/sources/compile";
import { readToolsFile } from "./read-tools";

/** Reads and compiles a TOOLS file. Pass a sandbox if the tools will then run in it. */
export async function loadTools(
  path: string,
  sandbox: Sandbox = createSandbox(),
): Promise<Compiled & { sources: Source[] }> {
  const sources = [await readToolsFile(path)];
  return { ...(await compileSources(sources, sandbox)), sources };
}
