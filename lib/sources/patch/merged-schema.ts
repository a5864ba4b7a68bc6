// Generates a merged tool's schema code from the code that already defines each parameter.

import type * as t from "@babel/types";
import type { Json, JsonObject } from "@/lib/domain/json";
import type { ToolSpec } from "@/lib/domain/tool";
import type { DefinitionSite } from "@/lib/sandbox/program/find-sites";
import { isFunction, lastNameOf, nodesIn, unwrap } from "@/lib/sandbox/program/syntax";
import { descriptionAt } from "@/lib/schema/edits";
import { propertiesOf, requiredOf } from "@/lib/schema/walk";
import { isObject, stringifyJson } from "@/lib/utils/json";
import type { Code, CodeFile } from "./code";
import { descriptionIn } from "./describe";
import { findParameter } from "./find-parameter";
import { partsOf } from "./text-parts";
import { asReceiver, indentOf, interpolated, literal, propertyKey } from "./writing";

export type MergedSite = { value: string; tool: ToolSpec; site: DefinitionSite };
/** `host` is the original tool whose definition becomes the merged tool. */
export type CodeMerge = { code: Code; host: MergedSite; merged: ToolSpec; branches: MergedSite[] };
export type CodeWriter = CodeMerge & { file: CodeFile; step: string };

/** The original schema applies these. In the merged one they would run twice, or for other branches. */
const LEFT_TO_ORIGINAL =
  /^(describe|optional|default|prefault|catch|transform|pipe|refine|superRefine|overwrite|trim|to(Lower|Upper)Case)$/;

/** Indents code for a new position, unless that would change a multi-line template literal. */
export function moved(
  code: Code,
  node: t.Node,
  indent: string,
  text = code.sourceOf(node),
): string {
  const hasTextLines = nodesIn(node).some(
    (inner) => inner.type === "TemplateElement" && inner.value.raw.includes("\n"),
  );
  return hasTextLines ? text : text.replaceAll(`\n${indentOf(code, node)}`, `\n${indent}`);
}

export function block(lines: string[], indent: string, step: string): string {
  return `{\n${lines.map((line) => `${indent}${step}${line}\n`).join("")}${indent}}`;
}

/** A Zod schema's code without the `LEFT_TO_ORIGINAL` calls. */
function typeOnly(writer: CodeWriter, given: t.Node, kept?: string): string {
  const { code, file } = writer;
  const node = unwrap(given);
  const target = code.follow(node);
  if (target?.type === "CallExpression" && code.fileOf(target) === file) {
    const changesValues = /\.(default|prefault|catch|transform)\(/.test(code.sourceOf(target));
    if (changesValues) return typeOnly(writer, target, kept);
  }
  if (node.type !== "CallExpression" || node.callee.type !== "MemberExpression") {
    return asReceiver(code, node);
  }
  const { object } = node.callee;
  const method = lastNameOf(node.callee) ?? "";
  const call = code.fileOf(node).text.slice(object.end ?? 0, node.end ?? 0);
  const isDropped = LEFT_TO_ORIGINAL.test(method) && method !== kept;
  return typeOnly(writer, object, kept) + (isDropped ? "" : call);
}

/** A description as strings and expressions, so that its interpolated values are not frozen. */
function segmentsOf(text: string, node?: t.Node): (string | t.Node)[] {
  if (!node || isFunction(node)) return [text];
  const parts = partsOf(node);
  if (parts.every((part) => "text" in part)) return [text];
  const holdsLines = parts.some((part) => "node" in part && part.node.type === "SpreadElement");
  if (holdsLines) return [node];
  return parts.map((part) => ("text" in part ? part.text : part.node));
}

function definitionOf(code: Code, { site }: MergedSite, name: string): t.Node | undefined {
  return site.schema && findParameter(code, site.schema, name).at(-1);
}

/** The description of one of the merged tool's parameters, as code. */
function descriptionOf({ code, file, merged, branches }: CodeWriter, name: string): string {
  if (name === merged.merged?.parameter) {
    const lines = branches.flatMap(({ value, tool, site }, index) => [
      `${index > 0 ? "\n" : ""}${value}: `,
      ...segmentsOf(
        tool.description,
        site.kind === "schema" ? descriptionIn(code, site.node) : site.description,
      ),
    ]);
    return interpolated(code, file, lines);
  }
  const whole = descriptionAt(merged, [name]) ?? "";
  for (const branch of branches) {
    const own = descriptionAt(branch.tool, [name]);
    const definition = own && whole.startsWith(own) && definitionOf(code, branch, name);
    if (!definition) continue;
    const node = descriptionIn(code, definition);
    return interpolated(code, file, [...segmentsOf(own, node), whole.slice(own.length)]);
  }
  return literal(file, whole);
}

export function zodShape(writer: CodeWriter, indent: string): string {
  const { code, file, step, merged, branches } = writer;
  const lines = Object.entries(propertiesOf(merged.inputSchema)).map(([name, node]) => {
    const form: JsonObject = isObject(node) ? node : {};
    const { description, anyOf, default: commonDefault } = form;
    const kept = commonDefault === undefined ? undefined : "default";
    const forms = branches
      .flatMap((branch) => definitionOf(code, branch, name) ?? [])
      .map((form) => moved(code, form, indent + step, typeOnly(writer, form, kept)));
    const distinct = [...new Set(forms)];
    let schema =
      (anyOf && distinct.length > 1 ? `z.union([${distinct.join(", ")}])` : forms[0]) ??
      "z.unknown()";
    if (name === merged.merged?.parameter) {
      schema = `z.enum([${branches.map(({ value }) => literal(file, value)).join(", ")}])`;
    }
    if (!kept && !requiredOf(merged.inputSchema).includes(name)) schema += ".optional()";
    if (description) schema += `.describe(${descriptionOf(writer, name)})`;
    return `${propertyKey(file, name)}: ${schema},`;
  });
  return block(lines, indent, step);
}

export function jsonSchemaCode(writer: CodeWriter, indent: string): string {
  const { file, step, merged } = writer;
  const object = (value: Json, depth: number, own: Record<string, string>): string => {
    const outer = indent + step.repeat(depth);
    const members = Object.entries(isObject(value) ? value : {}).map(([key, inner]) => {
      const json = stringifyJson(inner, step).replaceAll("\n", `\n${outer}${step}`);
      return `${propertyKey(file, key)}: ${Object.hasOwn(own, key) ? own[key] : json},`;
    });
    return block(members, outer, step);
  };
  const parameters = propertiesOf(merged.inputSchema);
  const described = Object.entries(parameters).map(([name, node]) => [
    name,
    object(node, 2, { description: descriptionOf(writer, name) }),
  ]);
  return object(merged.inputSchema, 0, {
    properties: object(parameters, 1, Object.fromEntries(described)),
  });
}
