import type { Edit, GivenEdit } from "@/lib/domain/edit";
import type { JsonObject } from "@/lib/domain/json";
import type { ToolSpec } from "@/lib/domain/tool";
import type { WireFormat } from "@/lib/models/providers";
import { applyEdits, descriptionAt } from "@/lib/schema/edits";
import { findEntries, schemaStepsOf } from "@/lib/sources/documents/find-entries";
import { builtInKind } from "@/lib/sources/documents/read-entry";
import { atPath, isObject, listAt, textAt } from "@/lib/utils/json";
import { findTexts, removeField, setField } from "./fields";
import { REQUEST_LAYOUTS } from "./request-layouts";

/** Any edit but a merge. */
export type ToolEdit = Exclude<GivenEdit, { kind: "merge" }>;

export type EditedTools = {
  /** Each edit that was applied, with the text that it replaced. */
  applied: Map<ToolEdit, Edit>;
  /** Why an edit does not fit a tool that the request has. */
  refused: Map<ToolEdit, string>;
  /** The names of the request's tools, as the agent sent them. */
  sentNames: string[];
  /** The agent's own name for each renamed tool, by its new name. */
  toolIds: Map<string, string>;
};

/** `steps` lead from the request to the tool's item in its list. */
type SentTool = { spec: ToolSpec; definition: JsonObject; steps: string[] };

/** Providers refuse these in a request that has no tools. */
const TOOL_OPTIONS = [
  "tool_choice",
  "parallel_tool_calls",
  "function_call",
  "toolConfig",
  "tool_config",
];

/** The schemas stay exactly as they were sent, so that an edit changes only its own text. */
export function findTools(body: JsonObject): SentTool[] {
  const entries = ["tools", "functions"].flatMap((key) => findEntries(listAt(body, key), [key]));
  return entries.flatMap(({ body: definition, steps }): SentTool[] => {
    const name = textAt(definition, "name");
    if (!isObject(definition) || !name) return [];
    const schema = atPath(definition, schemaStepsOf(definition) ?? ["parameters"]);
    const spec: ToolSpec = {
      id: name,
      name,
      description: textAt(definition, "description"),
      inputSchema: isObject(schema) ? schema : {},
      place: { sourceId: "request" },
      implementation: "none",
    };
    return [{ spec, definition, steps }];
  });
}

function writeTool({ spec, definition }: SentTool, edited: ToolSpec): void {
  definition.name = edited.name;
  if (edited.description !== spec.description) definition.description = edited.description;
  const [schemaKey] = schemaStepsOf(definition) ?? [];
  if (schemaKey && edited.inputSchema !== spec.inputSchema) {
    definition[schemaKey] = edited.inputSchema;
  }
}

/** Removes a list's item, and the list's owner too if that leaves it empty. */
function removeTool(body: JsonObject, steps: string[]): void {
  const list = listAt(body, ...steps.slice(0, -1));
  const index = Number(steps.at(-1));
  const [removed] = list.splice(index, 1);
  const previous = list[index - 1];
  // A cache mark covers all tools up to its own, so it must not be lost with that one.
  if (isObject(removed) && removed.cache_control && isObject(previous)) {
    previous.cache_control ??= removed.cache_control;
  }
  if (list.length > 0) return;
  const ownerSteps = steps.slice(0, -2);
  const owner = atPath(body, ownerSteps) as JsonObject;
  delete owner[steps.at(-2) ?? ""];
  if (owner === body) for (const option of TOOL_OPTIONS) delete body[option];
  else if (Object.keys(owner).length === 0 || owner.type) removeTool(body, ownerSteps);
}

/** Changes the request in place. An edit of a tool that it does not have is neither applied nor refused. */
export function editTools(body: JsonObject, format: WireFormat, edits: ToolEdit[]): EditedTools {
  const { chosenNames, historyNames } = REQUEST_LAYOUTS[format];
  const tools = findTools(body);
  const byName = new Map(tools.map((tool) => [tool.spec.name, tool]));
  const chosen = findTexts(body, chosenNames);
  const disabled = new Set(edits.flatMap(({ kind, toolId }) => (kind === "disable" ? toolId : [])));
  const forced = chosen.every(({ value }) => disabled.has(value))
    ? chosen.map(({ value }) => value)
    : [];
  const applied = new Map<ToolEdit, Edit>();
  const refused = new Map<ToolEdit, string>();

  for (const edit of edits) {
    const tool = byName.get(edit.toolId);
    if (!tool) continue;
    if (
      edit.kind !== "disable" &&
      !schemaStepsOf(tool.definition) &&
      builtInKind(tool.definition)
    ) {
      refused.set(edit, "The provider defines this tool.");
    } else if (edit.kind === "disable" && forced.includes(edit.toolId)) {
      refused.set(edit, "The request tells the model to call this tool.");
    } else if ("text" in edit) {
      const sent = descriptionAt(tool.spec, "path" in edit ? edit.path : []);
      applied.set(edit, { ...edit, was: edit.was ?? sent ?? "" });
    } else applied.set(edit, edit);
  }
  const specs = [...byName.values()].map(({ spec }) => spec);
  const result = applyEdits(specs, [...applied.values()]);
  for (const [given, edit] of applied) {
    const conflict = result.conflicts.find((each) => each.edit === edit);
    if (!conflict) continue;
    applied.delete(given);
    refused.set(given, conflict.message);
  }

  const editedById = new Map(result.tools.map((tool) => [tool.id, tool]));
  // From the last to the first, so that a removal moves no tool that is still to come.
  for (const tool of tools.toReversed()) {
    const edited = editedById.get(tool.spec.id);
    if (!edited) removeTool(body, tool.steps);
    else if (edited !== byName.get(edited.id)?.spec) writeTool(tool, edited);
  }

  // The history may call a tool that this request no longer offers. It keeps its new name.
  const newNames = new Map<string, string>();
  for (const edit of edits) {
    if (edit.kind !== "rename" || refused.has(edit)) continue;
    if (applied.has(edit) || !byName.has(edit.name)) newNames.set(edit.toolId, edit.name);
  }
  for (const field of findTexts(body, historyNames)) {
    const name = newNames.get(field.value);
    if (name === undefined) continue;
    setField(field, name);
    // For Gemini, the AI SDK wraps each result as `{name, content}`.
    const wrapper = atPath(field.owner, ["response"]);
    if (isObject(wrapper) && wrapper.name === field.value && "content" in wrapper)
      wrapper.name = name;
  }
  for (const field of chosen.toReversed()) {
    const edited = editedById.get(field.value);
    if (edited) setField(field, edited.name);
    else if (byName.has(field.value)) removeField(field);
  }
  const toolIds = new Map([...newNames].map(([toolId, name]) => [name, toolId]));
  return { applied, refused, sentNames: [...byName.keys()], toolIds };
}
