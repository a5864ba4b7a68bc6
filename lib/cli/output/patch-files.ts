import { looksLikeOpenApi, looksLikeServers } from "@/lib/domain/document-kinds";
import type { Conflict, Edit } from "@/lib/domain/edit";
import { subjectOf, textToPaste } from "@/lib/domain/edited-tool";
import type { Sandbox } from "@/lib/sandbox/sandbox";
import { patchFolder } from "@/lib/server/tools/patch-folder";
import { patchSources } from "@/lib/sources/patch";
import { notesOnOldNames } from "@/lib/sources/patch/old-names";
import type { CapturedEdits } from "@/lib/sources/text-patch/patch-texts";
import { loadNatively } from "../input/load-natively";
import { readFromDisk } from "../input/read-tools";
import { otherFilesNaming, withFolder } from "../input/repository";

export type Refusal = { toolId: string; message: string };
export type FilePatch = { patch: string; refused: Refusal[]; notes: string[] };

export function refusalOf({ edit, message }: Conflict): Refusal {
  return { toolId: subjectOf(edit) ?? edit.kind, message };
}

/** The edits as a patch on a TOOLS file and those that it imports, or on a group in a folder, as they are on disk now. */
export async function patchFiles(
  path: string,
  edits: Edit[],
  sandbox: Sandbox,
  group?: string,
): Promise<FilePatch> {
  const disk = await loadNatively(await readFromDisk(path, group), sandbox);
  const text = disk.source.files[0]?.text ?? "";
  if (looksLikeServers(text) || looksLikeOpenApi(text)) {
    const message = `The tools are not in ${path} as it stands, so change them where they come from.`;
    return { patch: "", refused: edits.map((edit) => refusalOf({ edit, message })), notes: [] };
  }
  const { diff, refused, oldNames, notes } = await patchSources([withFolder(disk)], edits, sandbox);
  notes.push(...notesOnOldNames(oldNames, otherFilesNaming(oldNames, disk)));
  return { patch: diff, refused: refused.map(refusalOf), notes };
}

function withPaste(refusal: Refusal, text?: string): Refusal {
  return text ? { ...refusal, message: `${refusal.message} Paste this:\n${text}` } : refusal;
}

/** Edits of captured tools as a patch on the agent's folder, or on one file of it. */
export async function patchCapturedFiles(path: string, given: CapturedEdits): Promise<FilePatch> {
  const { diff, notes, systemRefusal, ...written } = await patchFolder(path, given);
  const refused = written.refused.map((one) => withPaste(refusalOf(one), textToPaste(one.edit)));
  if (systemRefusal)
    refused.push(withPaste({ toolId: "system", message: systemRefusal }, given.system?.text));
  return { patch: diff, refused, notes };
}
