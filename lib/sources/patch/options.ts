import type * as t from "@babel/types";
import type { EditOf } from "@/lib/domain/edit";
import type { Json } from "@/lib/domain/json";
import type { DefinitionSite } from "@/lib/sandbox/program/find-sites";
import { TOOL_KEYS } from "@/lib/sandbox/program/program";
import { keyOf, memberOf, unwrap } from "@/lib/sandbox/program/syntax";
import { groupBy } from "@/lib/utils/collections";
import type { Write } from "../json-writes";
import { changedOptions, noFieldFor, OPTION_KEYS, type Option } from "../option-keys";
import type { Code, PatchAttempt, Splice } from "./code";
import { writeMember } from "./constrain";

function objectAt(
  object: t.ObjectExpression | undefined,
  key: string,
): t.ObjectExpression | undefined {
  const member = object && memberOf(object, [key]);
  const value = member?.type === "ObjectProperty" ? unwrap(member.value) : undefined;
  return value?.type === "ObjectExpression" ? value : undefined;
}

function byFirstStep(writes: Write[]): [string, Write[]][] {
  return [...groupBy(writes, ({ steps }) => steps[0] ?? "")].map(([key, own]) => [
    key,
    own.map(({ steps, value }) => ({ steps: steps.slice(1), value })),
  ]);
}

function nestedValue(writes: Write[]): Json | undefined {
  if (writes[0]?.steps.length === 0) return writes[0].value;
  const fields = byFirstStep(writes.filter(({ value }) => value !== undefined));
  if (fields.length === 0) return undefined;
  return Object.fromEntries(fields.map(([key, own]) => [key, nestedValue(own) ?? null]));
}

/** Writes into nested object literals, and adds those that are missing. It leaves alone what is no literal. */
function writeNested(code: Code, object: t.ObjectExpression, writes: Write[]): Splice[] {
  return byFirstStep(writes).flatMap(([key, own]) => {
    if (own[0]?.steps.length === 0 || !memberOf(object, [key])) {
      return writeMember(code, object, key, { steps: [], value: nestedValue(own) });
    }
    const inner = objectAt(object, key);
    return inner ? writeNested(code, inner, own) : [];
  });
}

/** The AI SDK has these for each provider. A tool that names only one provider is written for that one. */
function aiSdkPaths(config: t.ObjectExpression, option: Option): string[][] {
  if (option === "strict") return [[option]];
  const able = option === "cacheControl" ? ["anthropic"] : ["anthropic", "openai"];
  const named = able.filter((name) => objectAt(objectAt(config, "providerOptions"), name));
  return (named.length > 0 ? named : able).map((name) => ["providerOptions", name, option]);
}

function pathsOf(config: t.ObjectExpression, callee: string, option: Option): string[][] {
  const schemaKey = keyOf(memberOf(config, TOOL_KEYS.schema));
  const has = (key: string): boolean => memberOf(config, [key]) !== undefined;
  const isHelper = /^(tool|dynamicTool|createTool)$/.test(callee);
  if (isHelper && schemaKey === "inputSchema") return aiSdkPaths(config, option);
  let keys: Partial<Record<Option, string>> = {};
  if (schemaKey === "input_schema") keys = OPTION_KEYS.anthropic;
  else if (schemaKey === "parameters" && isHelper && has("name")) keys = OPTION_KEYS.agents;
  else if (schemaKey === "parameters" && !callee) {
    keys = has("type") ? OPTION_KEYS.responses : OPTION_KEYS.chat;
  }
  const key = keys[option];
  return key ? [[key]] : [];
}

export function* writeOptions(
  code: Code,
  { config, callee = "" }: DefinitionSite,
  edit: EditOf<"options">,
): Generator<PatchAttempt> {
  const writes: Write[] = [];
  for (const { option, value } of changedOptions(edit)) {
    const paths = config ? pathsOf(config, callee, option) : [];
    if (paths.length === 0) {
      yield noFieldFor(option);
      return;
    }
    writes.push(...paths.map((steps) => ({ steps, value })));
  }
  if (config) yield writeNested(code, config, writes);
}
