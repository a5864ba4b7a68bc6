import type * as t from "@babel/types";
import { declaredNames, statementsOf } from "./names";
import type { CompiledSite } from "./program";
import { TOOL_KEYS } from "./program";
import {
  constantsOf,
  firstNameOf,
  isCall,
  isFunction,
  isTypeWrapper,
  keyOf,
  lastNameOf,
  memberOf,
  memberValue,
  nameOf,
  textOf,
  unwrap,
  walk,
} from "./syntax";

const DEFINES_TOOL =
  /^(tool|(dynamic|create|define|register|add|beta|betaZod|function)Tool|zod(Responses)?Function|Dynamic(Structured)?Tool|FunctionTool)$/;
/** These functions take objects that look like tools but are not. */
const DEFINES_OTHER =
  /Step$|Workflow$|Prompt$|Flow$|Resource$|Scorer$|Agent$|Route$|^(generate|stream|use)Object$|^(object|strictObject|looseObject|extend|prompt|resource)$/;
const IDENTIFIER_KEYS = ["method", "toolName", "id", "slug"];
const NAMES_BY_KEY = /^(ai$|@ai-sdk\/|@mastra\/)/;
const OTHER_KEYS = [
  "model",
  "tools",
  "instructions",
  "in",
  "responses",
  "properties",
  "uriTemplate",
];
const OTHER_PARENTS = ["properties", "json_schema", "format", "$defs", "definitions"];
const OBJECT_SCHEMAS = /^(object|strictObject|looseObject|discriminatedUnion)$/;
const DERIVED_SCHEMAS = /^(extend|safeExtend|merge|pick|omit|partial|required|describe|meta)$/;

/** Where the code defines a tool, with the syntax nodes of the parts that are written there. */
export type DefinitionSite = Pick<
  CompiledSite,
  "kind" | "callee" | "label" | "isNamedByKey" | "key" | "isOmitted"
> & {
  node: t.Node;
  ancestors: t.Node[];
  config?: t.ObjectExpression;
  name?: t.Node;
  description?: t.Node;
  schema?: t.Node;
  handler?: t.Node;
};

function parentsOf(ancestors: t.Node[]): t.Node[] {
  return ancestors.filter((node) => !isTypeWrapper(node)).reverse();
}

/** The key or variable that a value is given to, seen through wrappers such as `traced(...)`. */
export function labelOf(ancestors: t.Node[]): string | undefined {
  const holder = parentsOf(ancestors).find(
    (node) => !isCall(node) && !/^(Conditional|Logical|Await)Expression$/.test(node.type),
  );
  if (holder?.type === "VariableDeclarator") return nameOf(holder.id);
  if (holder?.type === "AssignmentExpression") return lastNameOf(holder.left);
  return holder && !isFunction(holder) ? keyOf(holder) : undefined;
}

/** No provider takes a name with a space, so beside an identifier such a `name` is a title for people. */
function nameIn(config: t.ObjectExpression): t.Node | undefined {
  const name = memberValue(config, TOOL_KEYS.name);
  const identifier =
    /\s/.test((name && textOf(name)) ?? "") && memberValue(config, IDENTIFIER_KEYS);
  return identifier && /^(?!(GET|POST|PUT|PATCH|DELETE)$)[\w.-]+$/i.test(textOf(identifier) ?? "")
    ? identifier
    : name;
}

function partsOf(config: t.ObjectExpression): Partial<DefinitionSite> {
  return {
    config,
    name: nameIn(config),
    description: memberValue(config, TOOL_KEYS.description),
    schema: memberValue(config, TOOL_KEYS.schema),
    handler: memberValue(config, TOOL_KEYS.handler),
  };
}

/** The calls in `z.object({}).strict().describe("")`, innermost first. */
export function chainOf(node: t.Node): t.CallExpression[] {
  const call = unwrap(node);
  if (call.type !== "CallExpression") return [];
  return call.callee.type === "MemberExpression" ? [...chainOf(call.callee.object), call] : [call];
}

function isSchemaLike(node: t.Node): boolean {
  const [first] = chainOf(node);
  return node.type === "ObjectExpression" || (!!first && firstNameOf(first.callee) === "z");
}

function isToolObject(object: t.ObjectExpression, ancestors: t.Node[]): boolean {
  const { name, description, schema, handler } = partsOf(object);
  const [parent] = parentsOf(ancestors);
  if (!description && !schema) {
    // `export const refund = { ...shared, execute }`
    const spreads = object.properties.some(({ type }) => type === "SpreadElement");
    const isExported = parentsOf(ancestors)[2]?.type === "ExportNamedDeclaration";
    return spreads && isExported && !!memberOf(object, ["execute"]);
  }
  if (isCall(parent) && DEFINES_OTHER.test(lastNameOf(parent.callee) ?? "")) return false;
  if (OTHER_PARENTS.includes(keyOf(parent) ?? "") || memberOf(object, OTHER_KEYS)) return false;
  if ([name, description, handler].some((part) => part && isSchemaLike(part))) return false;
  if (schema?.type === "ArrayExpression" || (schema && textOf(schema) !== undefined)) return false;
  if (name && keyOf(parent) === "function") return true;
  if (!schema) return !!memberOf(object, ["execute"]);
  if (handler) return !!(description || name) || isSchemaLike(schema);
  if (memberOf(object, ["inputSchema", "input_schema"])) return !!(description || name);
  if (!memberOf(object, ["schema", "args"])) return !!description || isFunctionType(object);
  return !!(description && name);
}

function isFunctionType(object: t.ObjectExpression): boolean {
  const type = memberValue(object, ["type"]);
  return !!type && textOf(type) === "function";
}

function callParts(call: t.CallExpression | t.NewExpression): Partial<DefinitionSite> | undefined {
  const given = call.arguments.map(unwrap);
  const [first, second] = given;
  if (!first) return undefined;
  if (first.type === "ObjectExpression") {
    return { ...partsOf(first), ...(second && !isSchemaLike(second) && { handler: second }) };
  }
  // `server.addTool(weather)` only passes on a tool that is defined elsewhere.
  if (!second) return call.callee.type === "Identifier" ? {} : undefined;
  if (second.type === "ObjectExpression" && given.length === 2) {
    return { ...partsOf(second), ...(textOf(first) ? { name: first } : { handler: first }) };
  }
  if (isFunction(first)) return { handler: first };
  const handler = given.find(isFunction) ?? given.at(-1);
  if (/^registerTool/.test(lastNameOf(call.callee) ?? "")) {
    return { ...(second.type === "ObjectExpression" && partsOf(second)), name: first, handler };
  }
  const [description, schema] = isSchemaLike(second) ? [undefined, second] : given.slice(1);
  return {
    name: first,
    description: description === handler ? undefined : description,
    schema: schema === handler ? undefined : schema,
    handler,
  };
}

/** The MCP SDK's `registerToolTask`, or a server's own method that takes a name, a definition and a handler. */
function isLikeRegisterTool(
  call: t.CallExpression | t.NewExpression,
  ancestors: t.Node[],
): boolean {
  if (lastNameOf(call.callee) === "registerToolTask") return true;
  const [name, config, handler] = call.arguments.map(unwrap);
  if (call.callee.type !== "MemberExpression" || !name || !handler) return false;
  return (
    /Tool$/.test(lastNameOf(call.callee) ?? "") &&
    config?.type === "ObjectExpression" &&
    !memberOf(config, TOOL_KEYS.name) &&
    isToolObject(config, [...ancestors, call])
  );
}

/** The parts of a tool written as a subclass of LangChain's `StructuredTool` or `Tool`. */
function classParts(node: t.Node): Partial<DefinitionSite> | undefined {
  if (node.type !== "ClassDeclaration" || !node.superClass) return undefined;
  const base = lastNameOf(node.superClass);
  const hasCall = node.body.body.some((member) => keyOf(member) === "_call");
  if (base !== "StructuredTool" && !(base === "Tool" && hasCall)) return undefined;
  const [name, description, schema] = ["name", "description", "schema"].map((key) => {
    const field = node.body.body.find((member) => keyOf(member) === key);
    return field?.type === "ClassProperty" && field.value ? unwrap(field.value) : undefined;
  });
  return name && { kind: "class", name, description, schema };
}

/** A schema at the top of the file, or in an object there, which may be a tool by itself. */
function isBareSchema(node: t.Node, ancestors: t.Node[]): boolean {
  const [first] = chainOf(node);
  if (first?.callee.type !== "MemberExpression") return false;
  const method = lastNameOf(first.callee) ?? "";
  const isDerived = DERIVED_SCHEMAS.test(method) && first.callee.object.type === "Identifier";
  if (!OBJECT_SCHEMAS.test(method) && !isDerived) return false;
  const path = parentsOf(ancestors).map(({ type }) => type);
  return /^(ObjectProperty ObjectExpression )?(VariableDeclarator VariableDeclaration (ExportNamedDeclaration )?|ExportDefaultDeclaration |ExpressionStatement )Program$/.test(
    path.join(" "),
  );
}

/** Returns a function that gives a callee's name in its package, or undefined for the user's own. */
function calleeNamer(program: t.Program): (callee: t.Node) => string | undefined {
  const names = new Map<string, string | undefined>();
  for (const [name, value] of constantsOf(program))
    if (isFunction(value)) names.set(name, undefined);
  for (const statement of program.body) {
    if (statement.type !== "ImportDeclaration") continue;
    const isOwn = /^(\.|[@~]\/)/.test(statement.source.value);
    for (const specifier of statement.specifiers) {
      if (specifier.type !== "ImportSpecifier") continue;
      names.set(specifier.local.name, isOwn ? undefined : nameOf(specifier.imported));
    }
  }
  return (callee) =>
    callee.type === "Identifier" && names.has(callee.name)
      ? names.get(callee.name)
      : lastNameOf(callee);
}

function packageOf(callee: t.Node, program: t.Program): string | undefined {
  const name = firstNameOf(callee);
  return program.body
    .filter((node) => node.type === "ImportDeclaration")
    .find(({ specifiers }) => specifiers.some(({ local }) => local.name === name))?.source.value;
}

/** Whether the value with these ancestors is named as a set of tools. */
function holdsTools(ancestors: t.Node[]): boolean {
  return /tool(s|set)$/i.test(labelOf(ancestors) ?? "");
}

/** What the code around a site says about it. */
export function placeOf(ancestors: t.Node[]): Pick<DefinitionSite, "ancestors" | "label" | "key"> {
  const label = labelOf(ancestors);
  const objectAt = ancestors.findLastIndex(({ type }) => type === "ObjectExpression");
  const isInTools =
    objectAt >= 0 &&
    keyOf(ancestors[objectAt + 1]) === label &&
    holdsTools(ancestors.slice(0, objectAt));
  return { ancestors: [...ancestors], label, key: isInTools ? label : undefined };
}

/** Finds the same sites in the same order whether or not the types have been stripped. */
export function findSites(program: t.Program): DefinitionSite[] {
  const sites: DefinitionSite[] = [];
  const calleeOf = calleeNamer(program);
  function siteAt(node: t.Node, ancestors: t.Node[]): Partial<DefinitionSite> | undefined {
    if (node.type === "ObjectExpression" && isToolObject(node, ancestors)) {
      const parts = partsOf(node);
      const [parent] = parentsOf(ancestors);
      const beside = isCall(parent) ? parent.arguments.find(isFunction) : undefined;
      return { kind: "object", ...parts, handler: parts.handler ?? beside };
    }
    if (!isCall(node)) return classParts(node);
    const callee = isLikeRegisterTool(node, ancestors)
      ? "registerTool"
      : (calleeOf(node.callee) ?? "");
    const parts = DEFINES_TOOL.test(callee) && callParts(node);
    if (parts) {
      const isNamedByKey = NAMES_BY_KEY.test(packageOf(node.callee, program) ?? "");
      return { kind: "call", callee, isNamedByKey, ...parts };
    }
    return isBareSchema(node, ancestors) ? { kind: "schema", schema: node } : undefined;
  }
  walk(program, (node, ancestors) => {
    const site = siteAt(node, ancestors);
    if (!site?.kind) return true;
    sites.push({ ...site, kind: site.kind, node, ...placeOf(ancestors) });
    return false;
  });
  return sites;
}

/** For each of a file's sites, a label that stays the same when other tools are added or edited. */
export function siteLabels(sites: DefinitionSite[]): string[] {
  const counts = new Map<string, number>();
  return sites.map(({ kind, name, label, ancestors }) => {
    const holder = ancestors.flatMap(declaredNames)[0];
    const text =
      ((name && textOf(name)) ?? label ?? holder ?? "") + (kind === "factory" ? "()" : "");
    const count = (counts.get(text) ?? 0) + 1;
    counts.set(text, count);
    return count > 1 ? `${text}#${count}` : text;
  });
}

type Alias = { binding: string; key: string };

/** The names that may stand for the tool in `weather`, `all.weather`, `makeWeather(db)` or `traced(weather)`. */
function bindingsIn(value: t.Node, ancestors: t.Node[]): string[] {
  if (isCall(value)) {
    const wrapped = value.arguments.map(unwrap).filter(({ type }) => type === "Identifier");
    return [value.callee, ...wrapped.slice(0, 1)].flatMap((node) => lastNameOf(node) ?? []);
  }
  const name = lastNameOf(value);
  if (name === undefined) return [];
  // `const weather = makeWeather(db)`, in a function that does not run here.
  const local = ancestors
    .slice(1)
    .flatMap(statementsOf)
    .flatMap((node) => (node.type === "VariableDeclaration" ? node.declarations : []))
    .findLast(({ id }) => nameOf(id) === name)?.init;
  return [name, ...(local && isCall(local) ? bindingsIn(local, []) : [])];
}

/** The entries of `tools: { get_weather: weatherTool }`, whose keys are what the model sees. */
export function findAliases(program: t.Program): Alias[] {
  const aliases: Alias[] = [];
  walk(program, (node, ancestors) => {
    if (node.type !== "ObjectExpression" || !holdsTools(ancestors)) return;
    for (const property of node.properties) {
      const key = keyOf(property);
      if (property.type !== "ObjectProperty" || !key) continue;
      for (const binding of bindingsIn(unwrap(property.value), ancestors))
        aliases.push({ binding, key });
    }
  });
  return aliases;
}
