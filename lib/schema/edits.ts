import type { Conflict, Edit, ToolEdit } from "@/lib/domain/edit";
import type { JsonObject } from "@/lib/domain/json";
import type { ToolSpec } from "@/lib/domain/tool";
import { originalIdsOf } from "@/lib/domain/tool-ids";
import { memoized, withoutUndefined } from "@/lib/utils/collections";
import { stringifyJson } from "@/lib/utils/json";
import { combineConstraints, constrainParameter } from "./constrain-parameter";
import { constraintProblem } from "./constraints";
import { describeParameter } from "./describe-parameter";
import { type MergeBranch, type MergeEdit, mergeTools } from "./merge-tools";
import { parametersOf } from "./parameters";

/** The tools by id after the edits so far. A disabled tool is undefined, and keeps its position. */
type ToolsById = Map<string, ToolSpec | undefined>;

/** Orders edits so that each still applies: a tool's own, merges, those of merged tools, disabling, then the rest. */
export function inOrder<Some extends Edit>(edits: Some[]): Some[] {
  const merged = new Set(edits.flatMap((edit: Edit) => (edit.kind === "merge" ? edit.name : [])));
  const stageOf = (edit: Edit): number => {
    if (edit.kind === "merge") return 1;
    if (edit.kind === "disable") return 3;
    if (!("toolId" in edit)) return 4;
    return merged.has(edit.toolId) ? 2 : 0;
  };
  return edits.toSorted((a, b) => stageOf(a) - stageOf(b));
}

const descriptionsByPath = memoized(
  (schema: JsonObject) =>
    new Map(
      parametersOf(schema).map(({ path, description }) => [stringifyJson(path), description]),
    ),
);

/** The description of a tool or, given a path, of a parameter. Undefined if there is no such parameter. */
export function descriptionAt(tool: ToolSpec, path: string[] = []): string | undefined {
  if (path.length === 0) return tool.description;
  return descriptionsByPath(tool.inputSchema).get(stringifyJson(path));
}

/**
 * The tools' part of `applyVariant`. An edit that no longer applies is skipped and reported. An unchanged
 * tool is the same object.
 */
export function applyEdits(
  tools: ToolSpec[],
  edits: Edit[],
): { tools: ToolSpec[]; conflicts: Conflict[] } {
  if (edits.length === 0) return { tools, conflicts: [] };
  const working: ToolsById = new Map(tools.map((tool) => [tool.id, tool]));
  const conflicts: Conflict[] = [];
  const disabled = new Set(edits.flatMap((edit) => (edit.kind === "disable" ? edit.toolId : [])));
  for (const edit of inOrder(edits)) {
    let message: string | undefined;
    if (edit.kind === "merge") message = merge(working, edit);
    else if (edit.kind === "order") message = reorder(working, edit.toolIds);
    else if ("toolId" in edit) message = change(working, edit, disabled);
    if (message) conflicts.push({ edit, message });
  }
  return { tools: [...working.values()].filter((tool) => tool !== undefined), conflicts };
}

/** Returns the reason if the edit cannot be applied. */
function change(working: ToolsById, edit: ToolEdit, disabled: Set<string>): string | undefined {
  const tool = working.get(edit.toolId);
  if (!tool) return `There is no tool \`${edit.toolId}\` any more.`;
  switch (edit.kind) {
    case "disable":
      working.set(tool.id, undefined);
      return;
    case "rename": {
      const sameName = [...working.values()].find((other) => other?.name === edit.name);
      if (sameName && sameName !== tool && !disabled.has(sameName.id)) return nameTaken(edit.name);
      working.set(tool.id, { ...tool, name: edit.name });
      return;
    }
    case "describe":
      if (![edit.was, edit.text].includes(tool.description)) return changed(`\`${tool.name}\``);
      working.set(tool.id, { ...tool, description: edit.text });
      return;
    case "examples": {
      const { inputExamples: _replaced, ...rest } = tool;
      working.set(
        tool.id,
        edit.examples.length > 0 ? { ...rest, inputExamples: edit.examples } : rest,
      );
      return;
    }
    case "options": {
      const { kind: _kind, toolId: _toolId, cacheControl, ...switches } = withoutUndefined(edit);
      const mark = cacheControl !== undefined && { cacheControl: cacheControl ?? undefined };
      working.set(tool.id, withoutUndefined({ ...tool, ...switches, ...mark }));
      return;
    }
    case "constrain-parameter": {
      const problem = constraintProblem(tool, edit);
      if (problem) return problem;
      const inputSchema = constrainParameter(tool.inputSchema, edit, tool.zod);
      const constrained = [...(tool.constrained ?? []), edit.path];
      working.set(tool.id, { ...tool, inputSchema, ...(tool.zod && { constrained }) });
      return;
    }
    case "describe-parameter": {
      const name = `\`${edit.path.join(".")}\``;
      const current = descriptionAt(tool, edit.path);
      if (current === undefined) return `\`${tool.name}\` has no parameter ${name} any more.`;
      if (![edit.was, edit.text].includes(current)) return changed(name);
      const inputSchema = describeParameter(tool.inputSchema, edit.path, edit.text);
      working.set(tool.id, { ...tool, inputSchema });
    }
  }
}

function merge(working: ToolsById, edit: MergeEdit): string | undefined {
  const branches: MergeBranch[] = [];
  for (const { value, toolId } of edit.branches) {
    const tool = working.get(toolId);
    if (!tool) return `There is no tool \`${toolId}\` any more.`;
    if (tool.merged) return `\`${tool.name}\` is already a merged tool.`;
    if (parametersOf(tool.inputSchema).some(({ path }) => path[0] === edit.parameter)) {
      return `\`${tool.name}\` already has a parameter \`${edit.parameter}\`.`;
    }
    if (branches.some((other) => other.value === value || other.tool === tool)) {
      return "Each merged tool needs a value of its own.";
    }
    branches.push({ value, tool });
  }
  const [first, ...others] = branches;
  if (!first) return "There is nothing to merge.";
  const ids = new Set(branches.map(({ tool }) => tool.id));
  const remaining = [...working].filter(([id]) => id === first.tool.id || !ids.has(id));
  const clashes = ([id, tool]: (typeof remaining)[number]): boolean =>
    !ids.has(id) && (id === edit.name || tool?.name === edit.name);
  if (remaining.some(clashes)) return nameTaken(edit.name);

  working.clear();
  for (const [id, tool] of remaining) {
    if (id === first.tool.id) working.set(edit.name, mergeTools(edit, [first, ...others]));
    else working.set(id, tool);
  }
}

/** The order of the remaining tools still holds when one has been removed. */
function reorder(working: ToolsById, toolIds: string[]): string | undefined {
  const places = new Map(toolIds.map((id, place) => [id, place] as const).reverse());
  const ranked = [...working].map(([id, tool]) => {
    const ids = [id, ...(tool ? originalIdsOf(tool) : [])];
    return { id, tool, place: Math.min(...ids.map((one) => places.get(one) ?? toolIds.length)) };
  });
  if (ranked.every(({ place }) => place === toolIds.length)) {
    return "None of the tools in the new order exists any more.";
  }
  working.clear();
  for (const { id, tool } of ranked.sort((a, b) => a.place - b.place)) working.set(id, tool);
}

function changed(subject: string): string {
  return `The description of ${subject} has changed in the source since this edit.`;
}

function nameTaken(name: string): string {
  return `Another tool is already named \`${name}\`.`;
}

/** Adds an edit. It replaces an earlier edit of the same thing, keeping its `was` and its other constraints; if it then changes nothing, it is dropped. */
export function withEdit(edits: Edit[], edit: Edit): Edit[] {
  const earlier = edits.find((other) => targetOfEdit(other) === targetOfEdit(edit));
  // If the edit does not start from the earlier edit's text, it resolves a conflict and keeps its own `was`.
  const continues = earlier && "was" in earlier && "was" in edit && edit.was === earlier.text;
  let next = continues ? { ...edit, was: earlier.was } : edit;
  if (earlier?.kind === "constrain-parameter" && edit.kind === "constrain-parameter") {
    next = combineConstraints(earlier, edit);
  }
  if (earlier?.kind === "options" && edit.kind === "options") next = { ...earlier, ...edit };
  const changesNothing =
    "was" in next ? next.was === next.text : next.kind === "rename" && next.name === next.toolId;
  const replacement = changesNothing ? [] : [next];
  return earlier
    ? edits.flatMap((other) => (other === earlier ? replacement : [other]))
    : [...edits, ...replacement];
}

/** Equal for two edits of the same thing. */
export function targetOfEdit(edit: Edit): string {
  if (edit.kind === "merge") return stringifyJson([edit.kind, edit.name]);
  if (edit.kind === "instructions") return stringifyJson([edit.kind, edit.server]);
  return stringifyJson([edit.kind, "toolId" in edit && edit.toolId, "path" in edit && edit.path]);
}
