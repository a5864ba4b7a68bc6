import type * as t from "@babel/types";
import type { JsonObject } from "@/lib/domain/json";
import type { ToolSpec } from "@/lib/domain/tool";
import type { FoundSite } from "@/lib/sandbox/program/find-sites";
import { freeNames } from "@/lib/sandbox/program/names";
import { isCall, lastNameOf, memberOf, rangeOf, unwrap, walk } from "@/lib/sandbox/program/syntax";
import { propertiesOf, requiredOf } from "@/lib/schema/walk";
import { isObject, stringifyJson } from "@/lib/utils/json";
import type { Candidate, Code, CodeFile, Splice } from "./code";
import { findParameter, isJsonSchema, literalBehind } from "./find-parameter";
import { isPickedByName } from "./picked-by-name";
import {
  addMember,
  asReceiver,
  indentOf,
  literal,
  propertyKey,
  remove,
  replaceValue,
} from "./writing";

type MergedSite = { value: string; tool: ToolSpec; site: FoundSite };
type Writer = { code: Code; file: CodeFile; step: string };

const CONVERTERS = /^(zodToJsonSchema|toJSONSchema|zodSchema|jsonSchema)$/;

/** The schema itself, inside a call that only converts it. */
function bareSchema(node: t.Node): t.Node {
  const isConverted = isCall(node) && CONVERTERS.test(lastNameOf(node.callee) ?? "");
  return isConverted && node.arguments[0] ? unwrap(node.arguments[0]) : node;
}

function isShape(code: Code, schema: t.Node): boolean {
  const object = literalBehind(code, schema);
  return !!object && !isJsonSchema(code, object);
}

/** Code for a new place. Lines inside a template are text, so then the indentation stays. */
function moved({ code }: Writer, node: t.Node, indent: string, text = code.sourceOf(node)): string {
  let hasTextLines = false;
  walk(node, (inner) => {
    hasTextLines ||= inner.type === "TemplateElement" && inner.value.raw.includes("\n");
  });
  return hasTextLines ? text : text.replaceAll(`\n${indentOf(code, node)}`, `\n${indent}`);
}

function block(lines: string[], indent: string, step: string): string {
  return `{\n${lines.map((line) => `${indent}${step}${line}\n`).join("")}${indent}}`;
}

/** The merged parameters, each from the Zod code that already defines it. */
function zodShape(
  writer: Writer,
  merged: ToolSpec,
  branches: MergedSite[],
  indent: string,
): string {
  const { code, file, step } = writer;
  const lines = Object.entries(propertiesOf(merged.inputSchema)).map(([name, node]) => {
    const { description, anyOf } = isObject(node) ? node : ({} as JsonObject);
    const takers = branches.filter(({ tool }) =>
      Object.hasOwn(propertiesOf(tool.inputSchema), name),
    );
    const forms = takers
      .flatMap(({ site }) => (site.schema ? findParameter(code, site.schema, name).slice(-1) : []))
      .map((form) => moved(writer, form, indent + step, asReceiver(code, form)))
      .map((form) => form.replace(/\s*\.describe\(\s*(["'])(\\.|(?!\1).)*\1,?\s*\)$/, ""));
    const distinct = [...new Set(forms)];
    let schema =
      (anyOf && distinct.length > 1 ? `z.union([${distinct.join(", ")}])` : forms[0]) ??
      "z.unknown()";
    if (name === merged.merged?.parameter) {
      schema = `z.enum([${branches.map(({ value }) => literal(file, value)).join(", ")}])`;
    }
    const isOptional = !requiredOf(merged.inputSchema).includes(name);
    if (isOptional && !/\.(optional|nullish)\(\)$|\.default\([^()]*\)$/.test(schema))
      schema += ".optional()";
    if (typeof description === "string") schema += `.describe(${literal(file, description)})`;
    return `${propertyKey(file, name)}: ${schema},`;
  });
  return block(lines, indent, step);
}

function functionText(code: Code, handler: t.Node): string {
  if (handler.type !== "ObjectMethod") return code.sourceOf(handler);
  const rest = code.fileOf(handler).text.slice(rangeOf(handler.key).end, rangeOf(handler).end);
  return `${handler.async ? "async " : ""}function${handler.generator ? "*" : ""} ${rest}`;
}

/** A handler that gives each call to the original that its parameter picks, parsed as before. */
function dispatcher(
  writer: Writer,
  parameter: string,
  branches: MergedSite[],
  indent: string,
): string {
  const { code, file, step } = writer;
  const taken = new Set(branches.flatMap(({ site }) => freeNames(site.node)));
  const fresh = (name: string): string => (taken.has(name) ? fresh(`${name}_`) : name);
  const [picked, input, options, originals, original] = [
    "picked",
    "input",
    "options",
    "originals",
    "original",
  ].map(fresh);
  const inner = indent + step.repeat(3);
  const parses = branches.every(({ tool }) => tool.zod);
  const entries = branches.map(({ value, site }) => {
    const schema = site.schema && bareSchema(site.schema);
    const text = schema ? moved(writer, schema, inner) : "{}";
    const lines = parses
      ? [`schema: ${!schema || isShape(code, schema) ? `z.object(${text})` : text},`]
      : [];
    if (site.handler)
      lines.push(`run: ${moved(writer, site.handler, inner, functionText(code, site.handler))},`);
    return `${propertyKey(file, value)}: ${block(lines, indent + step + step, step)},`;
  });
  const given = parses ? `await ${original}.schema.parseAsync(${input})` : input;
  const body = [
    `const ${originals} = ${block(entries, indent + step, step)};`,
    `const ${original} = ${originals}[${picked}];`,
    `return ${original}.run(${given}, ${options});`,
  ];
  return `async ({ ${propertyKey(file, parameter)}: ${picked}, ...${input} }, ${options}) => ${block(body, indent, step)}`;
}

/** The strictest of the originals' settings, so that a write stays a write. */
function settingsFor(
  { code, file }: Writer,
  config: t.ObjectExpression,
  branches: MergedSite[],
): Splice[] {
  const all = branches.map(({ tool }) => tool.settings ?? {});
  const effect = ["write", "idempotent"].find((kind) => all.some((one) => one.effect === kind));
  const has = (key: string): boolean =>
    branches.some(({ site }) => site.config && memberOf(site.config, [key]));
  const wanted = {
    outputSchema: "",
    annotations:
      has("annotations") && `{ readOnlyHint: ${all.every((one) => one.effect === "read")} }`,
    needsApproval: all.some((one) => one.needsApproval) && "true",
    whetstone: has("whetstone") && effect && `{ effect: ${literal(file, effect)} }`,
  };
  return Object.entries(wanted).flatMap(([key, value]) => {
    const member = memberOf(config, [key]);
    if (!member) return value ? addMember(code, config, `${key}: ${value}`) : [];
    return value ? code.replace(member, `${key}: ${value}`) : remove(code, member);
  });
}

/** Gives the host the merged tool's parameters, and every branch's handler behind them. */
export function* mergeInto(
  code: Code,
  host: MergedSite,
  merged: ToolSpec,
  branches: MergedSite[],
): Generator<Candidate> {
  const { site } = host;
  if (!site.schema || !merged.merged) return;
  const file = code.fileOf(site.node);
  const writer = { code, file, step: /^([ \t]+)[^\s*]/m.exec(file.text)?.[1] ?? "  " };
  const handlers = branches.flatMap((branch) => branch.site.handler ?? []);
  // One that is kept apart, in a `switch` or a map, would come to answer for every branch.
  const hasHandler = ({ site, tool }: MergedSite): boolean =>
    !!(site.handler || tool.implementation === "code" || tool.mockReason) ||
    isPickedByName(code, site, tool.name);
  if (handlers.length < branches.length && branches.some(hasHandler)) return;
  if (branches.some((branch) => code.fileOf(branch.site.node) !== file)) return;

  const schema = bareSchema(site.schema);
  const indent = indentOf(code, schema);
  const json = stringifyJson(merged.inputSchema, writer.step).replaceAll("\n", `\n${indent}`);
  const shape = zodShape(writer, merged, branches, indent);
  const zod = isShape(code, schema) ? shape : `z.object(${shape})`;
  const splices = [replaceValue(code, schema, branches.every((one) => one.tool.zod) ? zod : json)];
  if (site.handler) {
    const text = dispatcher(
      writer,
      merged.merged.parameter,
      branches,
      indentOf(code, site.handler),
    );
    splices.push(replaceValue(code, site.handler, text));
  }
  if (site.config) splices.push(...settingsFor(writer, site.config, branches));
  yield splices;
}
