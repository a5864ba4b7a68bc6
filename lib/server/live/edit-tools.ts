import type { Edit, GivenEdit } from "@/lib/domain/edit";
import type { JsonObject } from "@/lib/domain/json";
import type { ToolSpec } from "@/lib/domain/tool";
import type { WireFormat } from "@/lib/models/providers";
import { applyEdits, descriptionAt } from "@/lib/schema/edits";
import { findEntries, schemaStepsOf } from "@/lib/sources/documents/find-entries";
import { builtInKind } from "@/lib/sources/documents/read-entry";
import { groupBy } from "@/lib/utils/collections";
import { atPath, isObject, listAt, textAt } from "@/lib/utils/json";
import { findTexts, removeField, setField } from "./fields";
import { REQUEST_LAYOUTS } from "./request-layouts";

/** An edit of one tool, or of their order. */
export type ToolsEdit = Extract<GivenEdit, { toolId: string } | { kind: "order" }>;

export type EditedTools = {
  /** Each edit that was applied, with the text that it replaced. */
  applied: Map<ToolsEdit, Edit>;
  /** Why an edit does not fit a tool that the request has. */
  refused: Map<ToolsEdit, string>;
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
      ...(Array.isArray(definition.input_examples) && {
        inputExamples: definition.input_examples as JsonObject[],
      }),
      place: { sourceId: "request" },
      implementation: "none",
    };
    return [{ spec, definition, steps }];
  });
}

function writeTool({ spec, definition }: SentTool, edited: ToolSpec): void {
  definition.name = edited.name;
  if (edited.description !== spec.description) definition.description = edited.description;
  if (edited.inputExamples) definition.input_examples = edited.inputExamples;
  else if (spec.inputExamples) delete definition.input_examples;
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

/** Tools trade places within their own list. A cache mark covers all before it, so it stays where it was. */
function orderTools(body: JsonObject, names: string[]): void {
  const lists = groupBy(findTools(body), ({ steps }) => listAt(body, ...steps.slice(0, -1)));
  for (const [list, tools] of lists) {
    const places = tools.map(({ steps }) => Number(steps.at(-1)));
    const marks = places.map((place) => atPath(list, [place, "cache_control"]));
    const items = tools
      .toSorted((a, b) => names.indexOf(a.spec.name) - names.indexOf(b.spec.name))
      .map(({ steps }) => atPath(body, steps) as JsonObject);
    for (const [at, { cache_control: _moved, ...item }] of items.entries()) {
      list[places[at] ?? at] = marks[at] ? { ...item, cache_control: marks[at] } : item;
    }
  }
}

/** Changes the request in place. An edit of a tool that it does not have is neither applied nor refused. */
export function editTools(body: JsonObject, format: WireFormat, edits: ToolsEdit[]): EditedTools {
  const { chosenNames, historyNames } = REQUEST_LAYOUTS[format];
  const tools = findTools(body);
  const byName = new Map(tools.map((tool) => [tool.spec.name, tool]));
  const chosen = findTexts(body, chosenNames);
  const disabled = new Set(edits.flatMap((edit) => (edit.kind === "disable" ? edit.toolId : [])));
  const forced = chosen.every(({ value }) => disabled.has(value))
    ? chosen.map(({ value }) => value)
    : [];
  const applied = new Map<ToolsEdit, Edit>();
  const refused = new Map<ToolsEdit, string>();

  for (const edit of edits) {
    if (edit.kind === "order") {
      if (edit.toolIds.some((id) => byName.has(id))) applied.set(edit, edit);
      continue;
    }
    const tool = byName.get(edit.toolId);
    if (!tool) continue;
    if (
      edit.kind !== "disable" &&
      !schemaStepsOf(tool.definition) &&
      builtInKind(tool.definition)
    ) {
      refused.set(edit, "The provider defines this tool.");
    } else if (edit.kind === "examples" && format !== "anthropic") {
      refused.set(
        edit,
        "Only Anthropic's API has a field for input examples. Put them in the description.",
      );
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
  if ([...applied.keys()].some(({ kind }) => kind === "order")) {
    orderTools(
      body,
      result.tools.map(({ name }) => name),
    );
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
