import { statSync } from "node:fs";
import { dirname } from "node:path";
import type { Conflict, Edit } from "@/lib/domain/edit";
import type { Source } from "@/lib/domain/source";
import type { ToolSpec } from "@/lib/domain/tool";
import { descriptionAt, withEdit } from "@/lib/schema/edits";
import { readLocalConfig } from "@/lib/server/config";
import { findProjectOfFolder } from "@/lib/server/projects/folder-project";
import { didYouMean } from "@/lib/similarity/nearest-names";
import type { CapturedEdits } from "@/lib/sources/text-patch/patch-texts";
import { openDatabase } from "@/lib/store/database/database";
import { createProjectStore } from "@/lib/store/project-store";
import { InputError } from "@/lib/utils/errors";
import { code } from "@/lib/utils/phrases";
import { readGivenEdits } from "./read-edits";

/** The tools that `watch` captured in this folder, or else in the current one. */
export async function capturedSource(path: string): Promise<Source | undefined> {
  const db = await openDatabase(readLocalConfig().dataDir);
  const projects = createProjectStore(db);
  try {
    for (const folder of [statSync(path).isDirectory() ? path : dirname(path), "."]) {
      const id = await findProjectOfFolder(projects, folder);
      const source =
        id && (await projects.get(id))?.project.sources.find(({ captured }) => captured);
      if (source) return source;
    }
    return undefined;
  } finally {
    await db.destroy();
  }
}

/** The edits for an agent's own code. Those whose old text is not known are given apart. */
export async function readCapturedEdits(
  flags: { edits: string; system?: string },
  { tools, system }: { tools: ToolSpec[]; system?: string },
): Promise<CapturedEdits & { unknown: Conflict[] }> {
  const given = await readGivenEdits(flags.edits);
  let edits: Edit[] = [];
  const unknown: Conflict[] = [];
  for (const edit of given) {
    if (!("text" in edit)) {
      edits = withEdit(edits, edit);
      continue;
    }
    if (edit.kind === "system") {
      edits = withEdit(edits, { ...edit, was: edit.was ?? system ?? "" });
      continue;
    }
    const tool = tools.find(({ id }) => id === edit.toolId);
    const parameter = "path" in edit ? edit.path : [];
    const was = edit.was ?? (tool && descriptionAt(tool, parameter));
    if (was !== undefined) edits = withEdit(edits, { ...edit, was });
    else {
      const guess = tool
        ? ""
        : didYouMean(
            edit.toolId,
            tools.map(({ id }) => id),
          );
      const message = `${code([edit.toolId, ...parameter].join("."))} has not been captured or found in this folder.${guess} Give the edit its old text as \`was\`, or run the agent with \`whetstone watch\` first.`;
      unknown.push({ edit: { ...edit, was: "" }, message });
    }
  }
  if (flags.system === undefined) return { tools, edits, unknown };
  if (system === undefined)
    throw new InputError(
      "--system needs the old prompt. Run the agent with `whetstone watch` first.",
    );
  return {
    tools,
    edits: withEdit(edits, { kind: "system", was: system, text: flags.system }),
    unknown,
  };
}
