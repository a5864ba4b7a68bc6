// Writes edits of captured tools into the files of the agent that sent them.
import type { Conflict, Edit } from "@/lib/domain/edit";
import { needsCode, subjectOf } from "@/lib/domain/edited-tool";
import type { SourceFile } from "@/lib/domain/source";
import type { ToolSpec } from "@/lib/domain/tool";
import { applyEdits } from "@/lib/schema/edits";
import { parametersOf } from "@/lib/schema/parameters";
import { code, listed } from "@/lib/utils/phrases";
import type { TextChange } from "../patch/change-text";
import type { Hunk } from "../patch/place-values";
import { placeAt } from "./find-text";
import {
  type EditScope,
  mentionsOf,
  type OtherText,
  type Placement,
  placeDocstring,
  placeName,
  placeText,
} from "./place-change";
import { applyHunks } from "./write-change";

/** `tools` are as the agent sent them. The list may be empty if each edit has its `was`. */
export type CapturedEdits = { tools: ToolSpec[]; edits: Edit[] };

type TextEdit = Extract<Edit, { toolId: string; text: string }>;

function labelOf(toolId: string, path: string[] = []): string {
  return [toolId, ...path].join(".");
}

function pathOf(edit: Edit): string[] {
  return "path" in edit ? edit.path : [];
}

function textsOf(tools: ToolSpec[]): OtherText[] {
  return tools.flatMap(({ id, description, inputSchema }) => [
    { label: id, text: description },
    ...parametersOf(inputSchema).map(({ path, description: text }) => ({
      label: labelOf(id, path),
      text,
      parameter: path.at(-1),
    })),
  ]);
}

function scopeOf(edit: TextEdit, edits: Edit[], texts: OtherText[]): EditScope {
  const alike = edits
    .filter((other) => "text" in other && other.was === edit.was && other.text === edit.text)
    .map((other) => labelOf(subjectOf(other) ?? "", pathOf(other)));
  const others = texts.filter(({ label, text }) => text && !alike.includes(label));
  return { others, editCount: alike.length };
}

/** For an edit that has no old text to look for. */
function placeByName(files: SourceFile[], edit: Edit): Placement {
  if (edit.kind === "merge")
    return "A merge needs new code. Keep it as an edit, or write it by hand.";
  if (edit.kind === "instructions") return "Change the MCP server's `instructions` by hand.";
  if (!("toolId" in edit)) return "Reorder the agent's list of tools by hand.";
  const hunk =
    edit.kind === "rename"
      ? placeName(files, edit.toolId, edit.name)
      : edit.kind === "describe" && placeDocstring(files, edit.toolId, edit.text);
  if (hunk) return { path: hunk.path, hunks: [hunk] };
  const places = new Set(mentionsOf(files, edit.toolId).map(({ file, at }) => placeAt(file, at)));
  const where =
    places.size > 0 ? `Its name is at ${listed([...places])}.` : "Its name is not in the folder.";
  if (edit.kind === "rename")
    return `Rename the tool by hand, since code may depend on its name. ${where}`;
  if (edit.kind === "constrain-parameter")
    return `Change ${code(edit.path.join("."))} by hand, since its schema comes from code. ${where.replace("Its", "The tool's")}`;
  if (edit.kind === "examples")
    return `Add the input examples by hand. ${where.replace("Its", "The tool's")}`;
  if (edit.kind === "options")
    return `Set the options by hand. ${where.replace("Its", "The tool's")}`;
  if (edit.kind === "disable")
    return `Take the tool out of the agent's list of tools by hand. ${where}`;
  const subject =
    edit.kind === "describe" ? "The tool" : `The tool's parameter ${code(edit.path.join("."))}`;
  return `${subject} has no description yet, so add one by hand. ${where.replace("Its", "The tool's")}`;
}

function placeSystem(files: SourceFile[], system: TextChange): Placement {
  return system.was.trim()
    ? placeText(files, system)
    : "The agent sends no system prompt yet, so add one by hand.";
}

function isSame(a: Hunk, b: Hunk): boolean {
  return a.start === b.start && a.end === b.end && a.text === b.text;
}

/** The files with the edits written in. Each edit that cannot be written is refused alone. */
export function patchTexts(
  files: SourceFile[],
  { tools, edits }: CapturedEdits,
): { patched: SourceFile[]; refused: Conflict[] } {
  const texts = textsOf(tools);
  // An edit of a text brings its own old text, which may be newer than the captured one.
  const renames = edits.filter(
    (edit) => edit.kind === "rename" && tools.some(({ id }) => id === edit.toolId),
  );
  const { conflicts } = applyEdits(tools, renames);
  const written = new Map<string, Hunk[]>();

  function place(edit: Edit): Placement {
    const conflict = conflicts.find((one) => one.edit === edit);
    if (conflict) return conflict.message;
    if (edit.kind === "system") return placeSystem(files, edit);
    if (!("text" in edit) || edit.was.trim() === "") return placeByName(files, edit);
    const parameter = pathOf(edit).at(-1);
    return placeText(files, { ...edit, parameter }, scopeOf(edit, edits, texts));
  }

  /** Returns the reason if it is not written. */
  function write(placement: Placement): string | undefined {
    if (typeof placement === "string") return placement;
    const earlier = written.get(placement.path) ?? [];
    const added = placement.hunks.filter((hunk) => !earlier.some((one) => isSame(one, hunk)));
    if (added.some(({ start, end }) => earlier.some((one) => one.start <= end && start <= one.end)))
      return `Another edit changes the same words in ${placement.path}.`;
    written.set(placement.path, [...earlier, ...added]);
    return undefined;
  }

  const refused = edits
    .filter((edit) => !needsCode(edit))
    .flatMap((edit) => {
      const message = write(place(edit));
      return message ? { edit, message } : [];
    });
  const patched = files.map((file) => ({
    ...file,
    text: applyHunks(file.text, written.get(file.path) ?? []),
  }));
  return { patched, refused };
}
