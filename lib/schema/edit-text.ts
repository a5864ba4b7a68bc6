import type { Edit, EditOf, GivenEdit } from "@/lib/domain/edit";
import type { Json } from "@/lib/domain/json";
import type { ToolSpec } from "@/lib/domain/tool";
import { canonicalJson, stringifyJson } from "@/lib/utils/json";
import { code, listed, plural } from "@/lib/utils/phrases";
import { type ConstrainEdit, type Constraints, withImplied } from "./constrain-parameter";
import { constraintsOf, parameterAt } from "./constraints";

const parameterOf = (edit: { toolId: string; path: string[] }): string =>
  code([edit.toolId, ...edit.path].join("."));

const valuesOf = (values: Json[], conjunction: "and" | "or"): string =>
  listed(
    values.map((value) => stringifyJson(value)),
    conjunction,
  );

export function constraintsText(edit: Constraints & Pick<ConstrainEdit, "remove">): string {
  const parts = [
    edit.required !== undefined && (edit.required ? "required" : "optional"),
    edit.default !== undefined && `default ${stringifyJson(edit.default)}`,
    edit.enum && `only ${valuesOf(edit.enum, "or")}`,
    edit.pattern !== undefined && `pattern ${code(edit.pattern)}`,
    edit.format !== undefined && `format ${edit.format}`,
    ...(edit.remove ?? []).map((keyword) => `no ${keyword}`),
  ];
  return parts.filter(Boolean).join(", ");
}

function describeOptions({
  toolId,
  strict,
  deferLoading,
  cacheControl,
}: EditOf<"options">): string {
  const parts = [
    strict !== undefined && (strict ? "strict" : "not strict"),
    deferLoading !== undefined && (deferLoading ? "deferred" : "not deferred"),
    cacheControl !== undefined && (cacheControl ? "a cache mark" : "no cache mark"),
  ];
  return `Change ${code(toolId)}: ${parts.filter(Boolean).join(", ")}`;
}

/** A title of one line, for a list of changes. Names are in backticks. */
export function describeEdit(edit: GivenEdit): string {
  switch (edit.kind) {
    case "describe":
      return `Rewrite the description of ${code(edit.toolId)}`;
    case "describe-parameter":
      return `Rewrite the description of ${parameterOf(edit)}`;
    case "constrain-parameter":
      return `Change ${parameterOf(edit)}: ${constraintsText(edit)}`;
    case "examples":
      return edit.examples.length > 0
        ? `Give ${code(edit.toolId)} ${plural(edit.examples.length, "input example")}`
        : `Remove the input examples of ${code(edit.toolId)}`;
    case "options":
      return describeOptions(edit);
    case "instructions":
      return `Rewrite the instructions of the server ${code(edit.server)}`;
    case "rename":
      return `Rename ${code(edit.toolId)} to ${code(edit.name)}`;
    case "disable":
      return `Turn off ${code(edit.toolId)}`;
    case "merge":
      return `Merge ${listed(edit.branches.map(({ toolId }) => code(toolId)))} into ${code(edit.name)}`;
    case "order":
      return `List ${listed(edit.toolIds.map(code), "and", 4)} first`;
    case "system":
      return edit.was === "" ? "Add a system prompt" : "Rewrite the system prompt";
    case "strict":
      return "Turn on strict mode";
    case "shortlist": {
      const learned = Object.values(edit.questions ?? {}).flat().length;
      const how = learned > 0 ? `, learned from ${plural(learned, "question")}` : "";
      return `Send a shortlist of ${plural(edit.count, "tool")}${how}`;
    }
  }
}

/** The edit as the subject of a sentence. */
export function labelOf(edit: GivenEdit): string {
  switch (edit.kind) {
    case "describe":
      return `The new description of ${code(edit.toolId)}`;
    case "describe-parameter":
      return `The new description of ${parameterOf(edit)}`;
    case "constrain-parameter":
      return `The change to ${parameterOf(edit)}`;
    case "examples":
      return `The change to the input examples of ${code(edit.toolId)}`;
    case "options":
      return `The change to the options of ${code(edit.toolId)}`;
    case "instructions":
      return `The edit of the instructions of ${code(edit.server)}`;
    case "rename":
      return `Renaming ${code(edit.toolId)}`;
    case "disable":
      return `Disabling ${code(edit.toolId)}`;
    case "merge":
      return `The merge into ${code(edit.name)}`;
    case "order":
      return "The new order of the tools";
    case "system":
      return "The edit of the system prompt";
    case "strict":
      return "Strict mode";
    case "shortlist":
      return "The shortlist";
  }
}

/** Says so if an edit would refuse a call that is valid for `tools`, or alter what a handler gets. */
export function riskOf(given: Edit, tools: ToolSpec[]): string | undefined {
  if (given.kind !== "constrain-parameter") return undefined;
  const edit = withImplied(given);
  const tool = tools.find(({ id }) => id === edit.toolId);
  const parameter = tool && parameterAt(tool.inputSchema, edit.path);
  if (!parameter) return undefined;
  const now = constraintsOf(parameter, tool.inputSchema);
  const name = code(edit.path.join("."));
  const lacking = (values: Json[] = [], others: Json[] = []): Json[] =>
    values.filter((value) => !others.map(canonicalJson).includes(canonicalJson(value)));
  const isNew = (keyword: "default" | "pattern" | "format"): boolean =>
    edit[keyword] !== undefined &&
    (now[keyword] === undefined || canonicalJson(edit[keyword]) !== canonicalJson(now[keyword]));
  const loses = (keyword: "default" | "enum" | "pattern" | "format"): boolean =>
    now[keyword] !== undefined && edit[keyword] === undefined && !!edit.remove?.includes(keyword);
  const dropped = edit.enum ? lacking(now.enum, edit.enum) : [];
  const added = now.enum ? lacking(edit.enum, now.enum) : [];

  const refused = [
    edit.required && !now.required && "is left out",
    edit.enum && !now.enum && `is not ${valuesOf(edit.enum, "or")}`,
    dropped.length > 0 && `is ${valuesOf(dropped, "or")}`,
    isNew("pattern") && "does not match the pattern",
    isNew("format") && `is not in the format ${edit.format}`,
  ].filter((part) => typeof part === "string");
  const isLeftOut =
    edit.default === undefined &&
    !edit.required &&
    (loses("default") || (edit.required === false && now.required));
  const isWider =
    (["enum", "pattern", "format"] as const).some(loses) ||
    (["pattern", "format"] as const).some((keyword) => now[keyword] && isNew(keyword));
  // A JSON Schema's default is only a note for the model, unless the user's code fills it in.
  const filled = tool.zod ? "gets" : "must itself use";
  const sentences = [
    refused.length > 0 && `A call is now refused if ${name} ${refused.join(", or ")}.`,
    isNew("default") &&
      `The handler ${filled} ${stringifyJson(edit.default)} when ${name} is left out.`,
    isLeftOut && `The handler may now get no ${name}.`,
    added.length > 0 && `The handler may now get ${valuesOf(added, "or")} as ${name}.`,
    isWider && `The handler may now get values of ${name} that are refused today.`,
  ];
  return sentences.filter(Boolean).join(" ") || undefined;
}

/** What a person pastes into their code to make the edit by hand. */
export function textToPaste(edit: Edit): string | undefined {
  if (edit.kind === "rename") return edit.name;
  if (edit.kind === "order") return edit.toolIds.join(", ");
  if (edit.kind === "examples") return stringifyJson(edit.examples);
  if (edit.kind === "constrain-parameter") {
    const { kind: _kind, toolId: _toolId, path: _path, ...constraints } = edit;
    return stringifyJson(constraints);
  }
  if (edit.kind === "instructions") return edit.instructions;
  return "text" in edit ? edit.text : undefined;
}
