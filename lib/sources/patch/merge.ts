import type * as t from "@babel/types";
import { freeNames } from "@/lib/sandbox/program/names";
import { TOOL_KEYS } from "@/lib/sandbox/program/program";
import {
  isCall,
  isFunction,
  keyOf,
  lastNameOf,
  memberOf,
  rangeOf,
  unwrap,
} from "@/lib/sandbox/program/syntax";
import { propertiesOf, requiredOf } from "@/lib/schema/walk";
import type { Code, PatchAttempt, PatchCandidate, Splice } from "./code";
import { isJsonSchema, literalBehind } from "./find-parameter";
import { mentionsOf, placeOf } from "./mentions";
import {
  block,
  type CodeMerge,
  type CodeWriter,
  jsonSchemaCode,
  type MergedSite,
  moved,
  zodShape,
} from "./merged-schema";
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

const ECHO = "(input) => input";
const CONVERTERS = /^(zodToJsonSchema|toJSONSchema|zodSchema|jsonSchema)$/;
/** The members of a tool that a merge rewrites. Any other stays as the first tool has it. */
const MERGED_KEYS: string[] = [
  ...Object.values(TOOL_KEYS).flat(),
  ...["title", "annotations", "needsApproval", "whetstone"],
];

/** The schema itself, inside a call that only converts it. */
function bareSchema(node: t.Node): t.Node {
  const isConverted = isCall(node) && CONVERTERS.test(lastNameOf(node.callee) ?? "");
  return isConverted && node.arguments[0] ? unwrap(node.arguments[0]) : node;
}

function isShape(code: Code, schema: t.Node): boolean {
  const object = literalBehind(code, schema);
  return !!object && !isJsonSchema(code, object);
}

function functionText(code: Code, handler: t.Node): string {
  if (handler.type !== "ObjectMethod") return code.sourceOf(handler);
  const rest = code.fileOf(handler).text.slice(rangeOf(handler.key).end, rangeOf(handler).end);
  return `${handler.async ? "async " : ""}function${handler.generator ? "*" : ""} ${rest}`;
}

/** Whether a tool's parameters are written in Zod. A tool without parameters also counts. */
function isZod({ tool }: MergedSite): boolean {
  return !!tool.zod || Object.keys(propertiesOf(tool.inputSchema)).length === 0;
}

function usesZod(branches: MergedSite[]): boolean {
  return branches.some(({ tool }) => tool.zod) && branches.every(isZod);
}

/** Such a handler takes the context as its only argument. */
function isMcpWithoutSchema({ schema, callee = "", name, config }: MergedSite["site"]): boolean {
  return !schema && (callee === "registerTool" || (callee === "tool" && !!name && !config));
}

/**
 * Code for a handler that passes each call to the original tool's schema and handler. Each original
 * is called inline, so that TypeScript still infers the types of its parameters.
 */
function dispatcher(
  { code, file, step, branches }: CodeWriter,
  parameter: string,
  indent: string,
  standIn?: string,
): string {
  const taken = new Set(branches.flatMap(({ site }) => freeNames(site.node)));
  const fresh = (name: string): string => (taken.has(name) ? fresh(`${name}_`) : name);
  const [picked, input, options] = ["picked", "input", "options"].map(fresh);
  const inner = indent + step.repeat(3);
  const cases = branches.flatMap(({ value, site, tool }) => {
    if (!site.handler) return [];
    const schema = site.schema && bareSchema(site.schema);
    const text = schema && tool.zod && moved(code, schema, inner, asReceiver(code, schema));
    const parser =
      text && (isShape(code, schema) ? `z.object(${moved(code, schema, inner)})` : text);
    const parsed = parser
      ? `await ${parser}.parseAsync(${input})`
      : usesZod(branches)
        ? "{}"
        : input;
    const given = isMcpWithoutSchema(site) ? [options] : [parsed, options];
    const definition = code.follow(site.handler) ?? site.handler;
    const takesAll = !isFunction(definition) || definition.params.at(-1)?.type === "RestElement";
    const passed = takesAll || standIn ? given : given.slice(0, definition.params.length);
    const run = standIn ?? moved(code, site.handler, inner, functionText(code, site.handler));
    // A handler that ignores its input must still not run with input that its schema refuses.
    const onlyChecks = parser && passed.length === 0 && requiredOf(tool.inputSchema).length > 0;
    return [
      `case ${literal(file, value)}:`,
      ...(onlyChecks ? [`${step}${parsed};`] : []),
      `${step}return (${run})(${passed.join(", ")});`,
    ];
  });
  const body = [`switch (${picked}) ${block(cases, indent + step, step)}`];
  return `async ({ ${propertyKey(file, parameter)}: ${picked}, ...${input} }, ${options}) => ${block(body, indent, step)}`;
}

/** The strictest of the originals' settings, so that a write stays a write. */
function settingsFor({ code, file, branches }: CodeWriter, config: t.ObjectExpression): Splice[] {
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

/** Code that picks one of the tools by name cannot pick one branch of the merged tool. */
function blockingMention(code: Code, branches: MergedSite[]): t.Node | undefined {
  const mentions = branches.map(({ tool }) => mentionsOf(code, tool.name));
  const isListedWithAll = (node: t.Node): boolean =>
    mentions.every((own) => own.some((other) => code.parentOf(other.node) === code.parentOf(node)));
  return mentions.flat().find(({ role, node }) => role !== "list" || !isListedWithAll(node))?.node;
}

/** A member such as `providerOptions` that the tools do not all write alike. */
function differingMember(code: Code, branches: MergedSite[]): string | undefined {
  const configs = branches.map(({ site }) => site.config);
  const keys = configs.flatMap(
    (config) => config?.properties.flatMap((one) => keyOf(one) ?? []) ?? [],
  );
  return keys.find((key) => {
    if (MERGED_KEYS.includes(key)) return false;
    const members = configs.map((config) => config && memberOf(config, [key]));
    return new Set(members.map((member) => member && code.sourceOf(member))).size > 1;
  });
}

function reasonNotToMerge(code: Code, branches: MergedSite[]): string | undefined {
  const handlers = branches.flatMap((branch) => branch.site.handler ?? []);
  // A handler in a `switch` or a map would receive the calls of every branch after the merge.
  const hasHandler = ({ site, tool }: MergedSite): boolean =>
    !!(site.handler || tool.implementation === "code" || tool.mockReason) ||
    isPickedByName(code, site, tool.name);
  if (handlers.length < branches.length && branches.some(hasHandler)) {
    return "Not every handler is written inside its tool.";
  }
  const definitions = handlers.map((handler) => code.follow(handler) ?? handler);
  if (definitions.some((handler) => isFunction(handler) && handler.generator)) {
    return "A handler yields its results one by one, which the merged handler would not pass on.";
  }
  if (branches.some(({ tool }) => tool.zod) && !usesZod(branches)) {
    return "Some of the tools have a Zod schema and others a JSON Schema.";
  }
  const member = differingMember(code, branches);
  if (member) return `The tools differ in \`${member}\`, and the merged tool can have only one.`;
  const mention = blockingMention(code, branches);
  return mention && `The code at ${placeOf(code, mention)} picks one of the tools by its name.`;
}

/** Gives the host tool the merged schema and handler. `standIn` replaces each original handler. */
function widen(merge: CodeMerge, standIn?: string): PatchCandidate {
  const { code, host, merged, branches } = merge;
  const { site } = host;
  if (!site.schema || !merged.merged) return [];
  const file = code.fileOf(site.node);
  const writer = { ...merge, file, step: /^([ \t]+)[^\s*]/m.exec(file.text)?.[1] ?? "  " };
  const schema = bareSchema(site.schema);
  const asZod = usesZod(branches);
  const written = (asZod ? zodShape : jsonSchemaCode)(writer, indentOf(code, schema));
  const isWhole = !asZod || isShape(code, schema);
  const splices = [replaceValue(code, schema, isWhole ? written : `z.object(${written})`)];
  if (site.handler) {
    const indent = indentOf(code, site.handler);
    const text = dispatcher(writer, merged.merged.parameter, indent, standIn);
    splices.push(replaceValue(code, site.handler, text));
  }
  if (site.config) splices.push(...settingsFor(writer, site.config));
  return splices;
}

/** Turns the host tool into the merged tool, or returns the reason why that is impossible. */
export function mergeInto(merge: CodeMerge): PatchAttempt {
  return reasonNotToMerge(merge.code, merge.branches) ?? widen(merge);
}

/** The code before and after the merge, with handlers that only return their input. */
export function withEchoHandlers(merge: CodeMerge): Record<"before" | "after", PatchCandidate> {
  const handlers = merge.branches.flatMap(({ site }) => site.handler ?? []);
  const before = handlers.map((handler) => replaceValue(merge.code, handler, ECHO));
  return { before, after: widen(merge, ECHO) };
}
