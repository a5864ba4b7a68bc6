import type { Edit } from "@/lib/domain/edit";
import type { JsonObject } from "@/lib/domain/json";
import type { SourceFile } from "@/lib/domain/source";
import type { ToolSpec } from "@/lib/domain/tool";
import { constrainParameter } from "@/lib/schema/constrain-parameter";
import { placesOfParameter } from "@/lib/schema/describe-parameter";
import { applyEdits } from "@/lib/schema/edits";
import { InputError } from "@/lib/utils/errors";
import { atPath, isObject } from "@/lib/utils/json";
import { type Write, writesBetween } from "../json-writes";
import { changedOptions, noFieldFor, OPTION_KEYS, type Option } from "../option-keys";
import { findEntries, keyOf, schemaStepsOf, type ToolEntry } from "./find-entries";
import { parseDocument } from "./parse-document";
import { readDocument } from "./read-document";
import { idsOf } from "./read-entry";
import { splice } from "./splice";

type DocumentWrite = Write & { inline?: boolean };

/** Writes edits into a document. Edits that conflict, or are for other files' tools, are skipped. */
export function patchDocument(file: SourceFile, edits: Edit[]): string {
  const { tools, conflicts } = applyEdits(readDocument(file, "").tools, edits);
  const fitting = edits.filter((edit) => !conflicts.some((conflict) => conflict.edit === edit));
  const entries = findEntries(parseDocument(file).values);
  const ids = idsOf(entries);
  const entryOf = (id: string): ToolEntry[] => entries.filter((entry) => ids.get(entry) === id);

  const merges = fitting.filter((edit) => edit.kind === "merge");
  const mergedIds = merges.flatMap(({ branches }) => branches.map(({ toolId }) => toolId));
  const changes = fitting.flatMap((edit) => {
    if (!("toolId" in edit) || mergedIds.includes(edit.toolId)) return [];
    return entryOf(edit.toolId).flatMap((entry) => writesOf(edit, entry));
  });
  // A constraint may replace a whole parameter, so its description is written afterwards.
  changes.unshift(...entries.flatMap((entry) => constraintWrites(fitting, ids.get(entry), entry)));
  const removed = fitting.flatMap((edit) => (edit.kind === "disable" ? entryOf(edit.toolId) : []));
  for (const { name, branches } of merges) {
    const merged = tools.find(({ id }) => id === name);
    const [first, ...others] = branches.flatMap(({ toolId }) => entryOf(toolId));
    if ([first, ...others].some((entry) => atPath(entry?.body, ["whetstone", "handler"]))) {
      throw new InputError(
        `The tools merged into \`${name}\` declare handlers, and one entry can hold only one. Keep the merge as an edit.`,
      );
    }
    if (first && merged) changes.push(rewriteAs(first, merged));
    else if (first) removed.push(first);
    removed.push(...others);
  }
  // Removes from the end, so that the indexes of the other entries stay valid.
  const removals = entries.filter((entry) => removed.includes(entry)).reverse();
  return [...changes, ...removals.map(({ steps }): Write => ({ steps }))].reduce(
    (text, { steps, value, inline }: DocumentWrite) =>
      splice({ ...file, text }, steps, value, inline),
    file.text,
  );
}

function constraintWrites(
  edits: Edit[],
  id: string | undefined,
  { body, bodySteps }: ToolEntry,
): DocumentWrite[] {
  const own = edits
    .filter((edit) => edit.kind === "constrain-parameter")
    .filter(({ toolId }) => toolId === id);
  const schemaSteps = (isObject(body) && schemaStepsOf(body)) || [];
  const schema = atPath(body, schemaSteps);
  if (own.length === 0 || !isObject(schema)) return [];
  const edited = own.reduce((root, edit) => constrainParameter(root, edit), schema);
  return writesBetween(schema, edited).map(({ steps, value }) => ({
    steps: [...bodySteps, ...schemaSteps, ...steps],
    value,
    inline: true,
  }));
}

function writesOf(edit: Edit, { body, bodySteps }: ToolEntry): DocumentWrite[] {
  if (!isObject(body)) return [];
  const field = (name: string): string[] => [...bodySteps, keyOf(body, name) ?? name];
  if (edit.kind === "describe") return [{ steps: field("description"), value: edit.text }];
  const schemaSteps = schemaStepsOf(body);
  if (edit.kind === "examples") {
    const key =
      keyOf(body, "inputexamples") ?? (schemaSteps?.[0] === "input_schema" && "input_examples");
    if (!key) {
      throw new InputError(
        `Only a definition in Anthropic's form has a field for input examples. Put those of \`${edit.toolId}\` in its description.`,
      );
    }
    const value = edit.examples.length > 0 ? edit.examples : undefined;
    return [{ steps: [...bodySteps, key], value, inline: true }];
  }
  if (edit.kind === "options") {
    return changedOptions(edit).map(({ option, value }) => ({
      steps: [...bodySteps, optionKeyOf(body, option)],
      value,
      inline: true,
    }));
  }
  if (edit.kind === "rename") {
    return [{ steps: field(schemaSteps?.length === 0 ? "title" : "name"), value: edit.name }];
  }
  const schema = schemaSteps && atPath(body, schemaSteps);
  if (edit.kind !== "describe-parameter" || !schemaSteps || !isObject(schema)) return [];
  return placesOfParameter(schema, edit.path).map((steps) => ({
    steps: [...bodySteps, ...schemaSteps, ...steps, "description"],
    value: edit.text || undefined,
  }));
}

function optionKeyOf(body: JsonObject, option: Option): string {
  const [schemaKey = "parameters"] = schemaStepsOf(body) ?? [];
  const openai = body.type === "function" ? OPTION_KEYS.responses : OPTION_KEYS.chat;
  const forms: Record<string, Partial<Record<Option, string>>> = {
    input_schema: OPTION_KEYS.anthropic,
    parameters: openai,
  };
  const key = keyOf(body, option.toLowerCase()) ?? forms[schemaKey]?.[option];
  if (key === undefined) throw new InputError(noFieldFor(option));
  return key;
}

/** Replaces an entry with another tool, keeping the entry's provider format. */
function rewriteAs({ body, bodySteps }: ToolEntry, tool: ToolSpec): Write {
  const old = isObject(body) ? body : {};
  const [key = "parameters", inner] = schemaStepsOf(old) ?? [];
  return {
    steps: bodySteps,
    value: {
      ...(old.type === "function" && { type: old.type }),
      name: tool.name,
      description: tool.description,
      [key]: inner ? { [inner]: tool.inputSchema } : tool.inputSchema,
      ...(tool.inputExamples && { input_examples: tool.inputExamples }),
      ...(tool.strict !== undefined && { strict: tool.strict }),
      ...(tool.deferLoading !== undefined && { defer_loading: tool.deferLoading }),
      ...(tool.cacheControl && { cache_control: tool.cacheControl }),
    },
  };
}
