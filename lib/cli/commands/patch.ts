import { statSync } from "node:fs";
import { createSandbox, type Sandbox } from "@/lib/sandbox/sandbox";
import { InputError } from "@/lib/utils/errors";
import { stringifyJson } from "@/lib/utils/json";
import { loadWorkingTools } from "../input/load-tools";
import { readCapturedEdits } from "../input/read-captured-edits";
import { readEditsFile } from "../input/read-edits";
import { cannotRead } from "../input/read-text";
import { type FilePatch, patchCapturedFiles, patchFiles, refusalOf } from "../output/patch-files";
import { plain } from "../output/terminal";

type PatchFlags = { edits: string; system?: string; json?: boolean };

async function patchToolsFile(
  path: string,
  flags: PatchFlags,
  sandbox: Sandbox,
): Promise<FilePatch> {
  if (flags.system !== undefined)
    throw new InputError("With --system, give the folder in which the agent was watched.");
  const { tools } = await loadWorkingTools(path, sandbox, {});
  const { edits, unknown } = await readEditsFile(flags.edits, tools);
  const written = await patchFiles(path, edits, sandbox);
  return { ...written, refused: [...unknown.map(refusalOf), ...written.refused] };
}

async function patchAgent(path: string, flags: PatchFlags, sandbox: Sandbox): Promise<FilePatch> {
  const { unknown, ...given } = await readCapturedEdits(path, flags, sandbox);
  const written = await patchCapturedFiles(path, given);
  return { ...written, refused: [...unknown.map(refusalOf), ...written.refused] };
}

/** Whetstone cannot load such code, so it looks there for the texts that the agent sent. */
function isAgentCode(path: string): boolean {
  try {
    return statSync(path).isDirectory() || /\.(py|go)$/i.test(path);
  } catch (error) {
    throw cannotRead(path, error);
  }
}

export async function patchCommand(path: string, flags: PatchFlags): Promise<void> {
  const patchOf = isAgentCode(path) ? patchAgent : patchToolsFile;
  const sandbox = createSandbox();
  try {
    const { patch, refused, notes } = await patchOf(path, flags, sandbox);
    if (flags.json) console.log(stringifyJson({ patch, refused, notes }, 2));
    // Git needs the exact bytes, so control characters are escaped only for a terminal.
    else process.stdout.write(process.stdout.isTTY ? plain(patch.replaceAll("\r", "")) : patch);
    for (const note of notes) console.error(plain(`note: ${note}`));
    for (const { toolId, message } of refused)
      console.error(plain(`refused: ${toolId}: ${message}`));
    process.exitCode = refused.length > 0 ? 1 : 0;
  } finally {
    await sandbox.close();
  }
}
