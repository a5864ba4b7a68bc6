import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { GivenEdit } from "@/lib/domain/edit";
import { toolIdsIn } from "@/lib/domain/edited-tool";
import type { ToolSpec } from "@/lib/domain/tool";
import { createSandbox, type Sandbox } from "@/lib/sandbox/sandbox";
import { compileSources } from "@/lib/sources/compile";
import { uniqueBy } from "@/lib/utils/collections";
import { InputError, isInputError, messageOf } from "@/lib/utils/errors";
import { stringifyJson } from "@/lib/utils/json";
import { listed } from "@/lib/utils/phrases";
import { onlyGroup } from "../input/choose-group";
import { type LoadedGroup, loadGroups, loadWorkingTools } from "../input/load-tools";
import { capturedSource, readCapturedEdits } from "../input/read-captured-edits";
import { readEditsFile, readGivenEdits } from "../input/read-edits";
import { isFolder } from "../input/read-tools";
import {
  type FilePatch,
  patchCapturedFiles,
  patchFiles,
  type Refusal,
  refusalOf,
  type Setting,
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
  const isPrompt = ({ toolId }: Refusal): boolean =>
    toolId === "system" && edits.some(({ kind }) => kind === "system");
  if (flags.system === undefined && !written.refused.some(isPrompt)) return written;
  // The prompt is often in another file than the tools, so the whole folder is searched for it.
  const given = await readCapturedEdits(flags, {
    tools: group.tools,
    system: group.disk.source.group?.system,
  });
  const prompt = await patchCapturedFiles(path, {
    tools: [],
    edits: given.edits.filter(({ kind }) => kind === "system"),
  });
  const refused = [...written.refused.filter((one) => !isPrompt(one)), ...prompt.refused];
  return { ...written, patch: written.patch + prompt.patch, refused };
}

function isAgentCode(path: string): boolean {
  return isFolder(path) || (/\.(py|go)$/i.test(path) && existsSync(path));
}

/** Writes a setting's files if a folder is named, and says what to add to the agent. */
async function deliver({ title, code, files }: Setting, folder?: string): Promise<string> {
  const names = listed(files.map(({ path }) => path));
  let where = `\nIt needs ${names}. Add --files FOLDER to write them.`;
  if (folder !== undefined && files.length > 0) {
    try {
      await mkdir(folder, { recursive: true });
      for (const { path, text } of files) await writeFile(join(folder, path), text);
    } catch (error) {
      throw new InputError(`${names} cannot be written to ${folder}: ${messageOf(error)}`);
    }
    where = `\nWrote ${names} to ${folder}.`;
  }
  return `add to your agent: ${title}\n${code}${files.length > 0 ? where : ""}`;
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
    for (const setting of settings) console.error(plain(await deliver(setting, flags.files)));
    for (const { toolId, message } of refused)
      console.error(plain(`refused: ${toolId}: ${message}`));
    process.exitCode = refused.length > 0 ? 1 : 0;
  } finally {
    await sandbox.close();
  }
}
