import { type Body, firstProblem } from "./dialect";

// Written from the providers' documents, and sharing no code with the converter that they check.

const NOT_AT_ROOT = ["oneOf", "anyOf", "allOf"];
const NOT_IN_OPENAI_STRICT = `oneOf allOf not if then else patternProperties propertyNames
  uniqueItems contains minProperties maxProperties dependentRequired dependentSchemas prefixItems
  unevaluatedProperties unevaluatedItems contentEncoding contentMediaType`.split(/\s+/);
const NOT_IN_ANTHROPIC_STRICT = `oneOf minimum maximum exclusiveMinimum exclusiveMaximum multipleOf
  minLength maxLength maxItems prefixItems`.split(/\s+/);
const GEMINI_KEYWORDS = `type format title description nullable enum items minItems maxItems
  properties required minProperties maxProperties minLength maxLength pattern example anyOf
  propertyOrdering default minimum maximum`.split(/\s+/);

function nodesOf(schema: Body): Body[] {
  if (typeof schema !== "object" || schema === null) return [];
  const children = [
    ...["properties", "$defs", "definitions"].flatMap((key) => Object.values(schema[key] ?? {})),
    ...["items", "additionalProperties", ...NOT_AT_ROOT].flatMap((key) => schema[key] ?? []),
  ];
  return [schema, ...children.flatMap(nodesOf)];
}

function isA(node: Body, type: string): boolean {
  return [node.type].flat().some((own) => String(own).toLowerCase() === type);
}

function rootProblem(schema: Body): string | undefined {
  if (schema?.type !== "object") return "the schema must have type 'object'";
  return firstProblem(NOT_AT_ROOT, (key) => key in schema && `'${key}' at the top level`);
}

function strictProblem(node: Body, forbidden: string[]): string | undefined {
  if (isA(node, "object") && node.additionalProperties !== false) {
    return "'additionalProperties' must be false";
  }
  return firstProblem(forbidden, (key) => key in node && `'${key}' is not permitted`);
}

function named(name: string, problem: string | undefined): string | undefined {
  return problem && `Invalid schema for function '${name}': ${problem}.`;
}

export function openaiSchemaProblem({ name, parameters, strict }: Body): string | undefined {
  const problem =
    rootProblem(parameters) ??
    firstProblem(nodesOf(parameters), (node) => {
      if (isA(node, "array") && !node.items) return "array schema missing items";
      if (node === parameters && !node.properties) return "object schema missing properties";
      if (/\\p\{/i.test(node.pattern)) return `'${node.pattern}' is not a 'regex'`;
      if (/\(\?<?[=!]/.test(node.pattern)) return "regex lookaround is not supported";
      if (!strict) return undefined;
      if (/^#\/properties/.test(node.$ref)) return "a reference must point to a definition";
      const optional = Object.keys(node.properties ?? {}).find(
        (key) => !node.required?.includes(key),
      );
      return optional
        ? `'required' lacks '${optional}'`
        : strictProblem(node, NOT_IN_OPENAI_STRICT);
    });
  return named(name, problem);
}

export function anthropicSchemaProblem(tool: Body): string | undefined {
  const { name, input_schema, strict } = tool;
  if (tool.defer_loading && tool.cache_control) {
    return `Tool '${name}' cannot have both defer_loading=true and cache_control set.`;
  }
  const problem =
    rootProblem(input_schema) ??
    firstProblem(strict ? nodesOf(input_schema) : [], (node) =>
      strictProblem(node, NOT_IN_ANTHROPIC_STRICT),
    );
  return named(name, problem);
}

export function geminiSchemaProblem(tool: Body): string | undefined {
  if (tool.parameters && tool.parametersJsonSchema) return named(tool.name, "it has two schemas");
  const inJsonSchema = firstProblem(nodesOf(tool.parametersJsonSchema), (node) => {
    if (Array.isArray(node.items)) return "'items' must be a boolean or an object";
    const unknown = node.required?.find(
      (key: string) => node.properties && !(key in node.properties),
    );
    return unknown && `requires unspecified property '${unknown}'`;
  });
  if (inJsonSchema) return named(tool.name, inJsonSchema);
  const problem = firstProblem(nodesOf(tool.parameters), (node) => {
    if (Array.isArray(node.type)) return "'type' cannot be a list";
    if (isA(node, "array") && !node.items) return "'items' is missing";
    if (node.enum?.some((value: unknown) => typeof value !== "string"))
      return "'enum' takes strings";
    if (node.enum?.includes("")) return "'enum' cannot be empty";
    const unknown = Object.keys(node).find((key) => !GEMINI_KEYWORDS.includes(key));
    return unknown && `unknown name '${unknown}'`;
  });
  return named(tool.name, problem);
}
