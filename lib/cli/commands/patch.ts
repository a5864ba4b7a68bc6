import { existsSync } from "node:fs";
import { join } from "node:path";
import type { GivenEdit } from "@/lib/domain/edit";
import { toolIdsIn } from "@/lib/domain/edited-tool";
import type { ToolSpec } from "@/lib/domain/tool";
import { createSandbox, type Sandbox } from "@/lib/sandbox/sandbox";
import { compileSources } from "@/lib/sources/compile";
import { uniqueBy } from "@/lib/utils/collections";
import { InputError, isInputError } from "@/lib/utils/errors";
import { stringifyJson } from "@/lib/utils/json";
import { onlyGroup } from "../input/choose-group";
import { type LoadedGroup, loadGroups, loadWorkingTools } from "../input/load-tools";
import { capturedSource, readCapturedEdits } from "../input/read-captured-edits";
import { readEditsFile, readGivenEdits } from "../input/read-edits";
import { isFolder } from "../input/read-tools";
import { deliverSetting } from "../output/deliver-setting";
import {
  type FilePatch,
  patchCapturedFiles,
  patchFiles,
  refusalOf,
  withPromptFromFolder,
} from "../output/patch-files";
import { plain } from "../output/terminal";

type PatchFlags = {
  edits: string;
  system?: string;
  group?: string;
  files?: string;
  json?: boolean;
};

async function patchGroup(
  path: string,
  { tools, disk }: LoadedGroup,
  flags: PatchFlags,
  sandbox: Sandbox,
): Promise<FilePatch> {
  const { edits, unknown } = await readEditsFile(flags.edits, tools, disk.source.group?.system);
  const written = await patchFiles(path, edits, sandbox, disk.source.group?.name, tools);
  return { ...written, refused: [...unknown.map(refusalOf), ...written.refused] };
}

async function patchToolsFile(
  path: string,
  flags: PatchFlags,
  sandbox: Sandbox,
): Promise<FilePatch> {
  if (flags.system !== undefined)
    throw new InputError("With --system, give the folder in which the agent was watched.");
  return patchGroup(path, await loadWorkingTools(path, sandbox, {}), flags, sandbox);
}

/** Looks in the files for the texts that the agent has now, which works in any language. */
async function patchTexts(
  path: string,
  flags: PatchFlags,
  now: { tools: ToolSpec[]; system?: string },
): Promise<FilePatch> {
  const { unknown, ...given } = await readCapturedEdits(flags, now);
  const written = await patchCapturedFiles(path, given);
  return { ...written, refused: [...unknown.map(refusalOf), ...written.refused] };
}

/** The groups that have every edited tool. Those that share the same definitions count as one. */
function groupsFitting(edits: GivenEdit[], groups: LoadedGroup[]): LoadedGroup[] {
  const merged = edits.flatMap((edit) => (edit.kind === "merge" ? edit.name : []));
  const ids = edits.flatMap(toolIdsIn).filter((id) => !merged.includes(id));
  const fitting = groups.filter(({ tools }) =>
    ids.every((id) => tools.some((tool) => tool.id === id)),
  );
  return uniqueBy(fitting, ({ tools, disk }) =>
    ids.length === 0
      ? disk
      : tools
          .filter(({ id }) => ids.includes(id))
          .map(({ place }) => `${join(disk.root, place.file ?? "")}:${place.line}`)
          .sort()
          .join(),
  );
}

/** What a watched agent sent comes first. Without that, the folder's tools are found. */
async function patchAgent(path: string, flags: PatchFlags, sandbox: Sandbox): Promise<FilePatch> {
  const captured = flags.group === undefined ? await capturedSource(path) : undefined;
  if (captured || !isFolder(path)) {
    const { tools } = await compileSources(captured ? [captured] : [], sandbox);
    return patchTexts(path, flags, { tools, system: captured?.captured?.system });
  }
  const edits = await readGivenEdits(flags.edits);
  const groups = await loadGroups(path, sandbox, flags).catch((error) => {
    // An edit that gives its old text needs no tools.
    if (!isInputError(error) || flags.group !== undefined) throw error;
    return [];
  });
  const fitting = groupsFitting(edits, groups);
  if (fitting.length === 0)
    return patchTexts(path, flags, { tools: groups.flatMap(({ tools }) => tools) });
  const group = onlyGroup(fitting, path);
  const written = await patchGroup(path, group, flags, sandbox);
  if (flags.system === undefined && !edits.some(({ kind }) => kind === "system")) return written;
  const given = await readCapturedEdits(flags, {
    tools: group.tools,
    system: group.disk.source.group?.system,
  });
  return withPromptFromFolder(path, written, given.edits, flags.system !== undefined);
}

function isAgentCode(path: string): boolean {
  return isFolder(path) || (/\.(py|go)$/i.test(path) && existsSync(path));
}

export async function patchCommand(path: string, flags: PatchFlags): Promise<void> {
  const patchOf = isAgentCode(path) ? patchAgent : patchToolsFile;
  const sandbox = createSandbox();
  try {
    const { patch, refused, notes, settings } = await patchOf(path, flags, sandbox);
    if (flags.json) console.log(stringifyJson({ patch, refused, notes, settings }, 2));
    // Git needs the exact bytes, so control characters are escaped only for a terminal.
    else process.stdout.write(process.stdout.isTTY ? plain(patch.replaceAll("\r", "")) : patch);
    for (const note of notes) console.error(plain(`note: ${note}`));
    for (const setting of settings)
      console.error(plain(await deliverSetting(setting, flags.files)));
    for (const { toolId, message } of refused)
      console.error(plain(`refused: ${toolId}: ${message}`));
    process.exitCode = refused.length > 0 ? 1 : 0;
  } finally {
    await sandbox.close();
  }
}
