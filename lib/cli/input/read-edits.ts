import { z } from "zod";
import { type Conflict, type Edit, GivenEdit } from "@/lib/domain/edit";
import { subjectOf, toolIdsIn } from "@/lib/domain/edited-tool";
import { instructionConflicts } from "@/lib/domain/mcp-instructions";
import type { ToolSpec } from "@/lib/domain/tool";
import { editedSystem } from "@/lib/schema/apply-variant";
import { labelOf } from "@/lib/schema/edit-text";
import { applyEdits, descriptionAt, withEdit } from "@/lib/schema/edits";
import { checkInput } from "@/lib/server/check-input";
import { didYouMean } from "@/lib/similarity/nearest-names";
import { InputError, messageOf } from "@/lib/utils/errors";
import { parseJsonOrThrow } from "@/lib/utils/json";
import { readText } from "./read-text";

export async function readJson(path: string): Promise<unknown> {
  const text = await readText(path);
  try {
    return parseJsonOrThrow(text);
  } catch (error) {
    throw new InputError(`${path} is not JSON: ${messageOf(error)}.`);
  }
}

const checkedEdits = (value: unknown, place: string): GivenEdit[] =>
  checkInput(z.array(GivenEdit), value, `The list of edits in ${place}`);

/** The edits in an `--edits` file, before they are checked against any tools. */
export async function readGivenEdits(path: string): Promise<GivenEdit[]> {
  return checkedEdits(await readJson(path), path);
}

type SortedEdits = { edits: Edit[]; unknown: Conflict[] };

/** The edits in an `--edits` file. Those that name a tool which does not exist are given apart. */
export async function readEditsFile(
  path: string,
  tools: ToolSpec[],
  system = "",
): Promise<SortedEdits> {
  return sortEdits(await readGivenEdits(path), tools, system);
}

function sortEdits(given: GivenEdit[], tools: ToolSpec[], system: string): SortedEdits {
  const merges = given.filter((edit) => edit.kind === "merge");
  const byId = new Map(tools.map((tool) => [tool.id, tool]));
  const ids = new Set([...byId.keys(), ...merges.map(({ name }) => name)]);
  let edits: Edit[] = [];
  const unknown: Conflict[] = [];

  function currentText(edit: { toolId: string; path?: string[] }): string {
    const tool =
      byId.get(edit.toolId) ??
      applyEdits(tools, merges.reduce(withEdit, edits)).tools.find(({ id }) => id === edit.toolId);
    return (tool && descriptionAt(tool, edit.path)) ?? "";
  }

  for (const one of given) {
    const edit =
      "text" in one
        ? { ...one, was: one.was ?? (one.kind === "system" ? system : currentText(one)) }
        : one;
    const missing = toolIdsIn(edit).find((id) => !ids.has(id));
    if (missing === undefined) edits = withEdit(edits, edit);
    else {
      const message = `There is no tool \`${missing}\`.${didYouMean(missing, [...ids])}`;
      unknown.push({ edit, message });
    }
  }
  return { edits, unknown };
}

/** For a command that runs the edited tools, where an edit that is left out would give a wrong result. */
export async function readFittingEdits(
  path: string | undefined,
  tools: ToolSpec[],
  system = "",
): Promise<Edit[]> {
  return path === undefined ? [] : fittingEdits(await readJson(path), path, tools, system);
}

/** The same for a list that is in no file. `place` says in errors where it came from. */
export function fittingEdits(
  given: unknown,
  place: string,
  tools: ToolSpec[],
  system: string,
): Edit[] {
  const { edits, unknown } = sortEdits(checkedEdits(given, place), tools, system);
  const lines = [
    ...unknown,
    ...applyEdits(tools, edits).conflicts,
    ...editedSystem(system, edits).conflicts,
    // On the command line, a server's name is the id of its source.
    ...instructionConflicts(
      tools.map(({ place }) => place.sourceId),
      edits,
    ),
  ].map(
    ({ edit, message }) =>
      `${subjectOf(edit) ? `The edit of \`${subjectOf(edit)}\`` : labelOf(edit)} in ${place} does not fit. ${message}`,
  );
  if (lines.length > 0) throw new InputError(lines.join("\n"));
  return edits;
}
