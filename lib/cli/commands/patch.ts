import { createSandbox } from "@/lib/sandbox/sandbox";
import { stringifyJson } from "@/lib/utils/json";
import { loadWorkingTools } from "../input/load-tools";
import { readEditsFile } from "../input/read-edits";
import { patchFiles, refusalOf } from "../output/patch-files";
import { plain } from "../output/terminal";

export async function patchCommand(
  path: string,
  flags: { edits: string; json?: boolean },
): Promise<void> {
  const sandbox = createSandbox();
  try {
    const { tools } = await loadWorkingTools(path, sandbox, {});
    const { edits, unknown } = await readEditsFile(flags.edits, tools);
    const { patch, notes, ...written } = await patchFiles(path, edits, sandbox);
    const refused = [...unknown.map(refusalOf), ...written.refused];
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
