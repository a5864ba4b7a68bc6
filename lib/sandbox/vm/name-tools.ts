import { DEFAULT_BINDING } from "../program/program";
import type { LoadedModule } from "./definitions";
import { type DefinedTool, valueIn } from "./definitions";
import { attempt, isRecord, MissingDependency, type ValueOrError } from "./missing";
import { zodOf } from "./schemas";
import type { VariableScope } from "./scope";

export type NamedTool = DefinedTool & {
  key: string;
  name: string;
  file: string;
  /** Whether it is only named after the function or file that it is in. */
  isNameGuessed?: boolean;
  /** For a handler in a `switch` or a map: where its variables are looked up, and which it uses. */
  routed?: { scope: VariableScope; uses: string[] };
};

function ownName({ parts, site }: DefinedTool): string | undefined {
  const name = valueIn(parts.name);
  // Where `name` is a title, the written name is that of another key.
  return typeof name === "string" && !/\s/.test(name)
    ? name
    : (site.writtenName ?? (typeof name === "string" ? name : undefined));
}

function schemaIdentity({ parts }: DefinedTool): unknown {
  const schema = valueIn(parts.schema);
  return zodOf(schema) ?? schema;
}

function lacksDescription({ site, parts }: DefinedTool): boolean {
  return !site.writtenDescription && valueIn(parts.description) === undefined;
}

/** Whether `later` only passes `earlier` on, as `tool({ description: def.description })` does. */
function wrapsDefinition(later: DefinedTool, earlier: DefinedTool): boolean {
  if (later.site === earlier.site || later.failure || earlier.failure) return false;
  if (later.site.writtenName && earlier.site.writtenName) return false;
  // A table of names and handlers gets its descriptions from the loop that registers it.
  if (lacksDescription(earlier) && earlier.site.writtenName)
    return ownName(later) === ownName(earlier);
  if (valueIn(later.parts.description) !== valueIn(earlier.parts.description)) return false;
  // Two tools that have a handler each and take their description from the same place.
  if (!earlier.site.writtenDescription && earlier.site.label && later.site.label) {
    const [own, other] = [valueIn(later.parts.handler), valueIn(earlier.parts.handler)];
    if (own && other && own !== other && ownName(earlier) === undefined) return false;
  }
  const [name, earlierName] = [ownName(later), ownName(earlier)];
  if (name !== undefined && earlierName !== undefined) return name === earlierName;
  return earlier.site.kind === "object" && schemaIdentity(later) === schemaIdentity(earlier);
}

/** Whether it is in a factory that was never called, so that all of it depends on parameters. */
export function isTemplate({ site, parts, failure }: DefinedTool): boolean {
  const isUnknown = (read?: ValueOrError): boolean =>
    !!read && "error" in read && read.error instanceof MissingDependency && read.error.isParameter;
  if (site.writtenDescription || site.writtenName) return false;
  if (isUnknown(parts.name) && isUnknown(parts.description)) return true;
  return !valueIn(parts.schema) && [failure, parts.name, parts.description].some(isUnknown);
}

/**
 * Whether it only holds the parts that tools share, as `shared` does in `tool({ ...shared, execute })`.
 * That is so if several tools build on it, or if one does that is exported in its place.
 */
function isSharedBase(base: DefinedTool, mayWrap: DefinedTool[], exported: Set<unknown>): boolean {
  if (base.site.kind !== "object" || base.parts.handler || ownName(base) !== undefined)
    return false;
  const users = mayWrap.filter((other) => wrapsDefinition(other, base));
  if (new Set(users.map(({ site }) => site)).size > 1) return true;
  return !exported.has(base.value) && users.some(({ value }) => exported.has(value));
}

function exportedValues(modules: LoadedModule[]): Set<unknown> {
  return new Set(
    modules.flatMap(({ scope, module }) =>
      module.exports.flatMap(
        ([, variable]) => valueIn(attempt(() => scope.values[variable])) ?? [],
      ),
    ),
  );
}

function withoutWrappers(definitions: DefinedTool[]): Map<unknown, DefinedTool> {
  const byValue = new Map<unknown, DefinedTool>();
  for (const later of definitions) {
    const earlier = later.site.writtenDescription
      ? undefined
      : [...byValue.values()].find((other) => wrapsDefinition(later, other));
    byValue.set(later.value ?? later, earlier ?? later);
    if (!earlier) continue;
    earlier.parts.name ??= later.parts.name;
    if (lacksDescription(earlier) && later.parts.description)
      earlier.parts.description = later.parts.description;
    if (earlier.parts.handler || !later.parts.handler) continue;
    const { handlerUses, locals, callee, isNamedByKey } = later.site;
    Object.assign(earlier, { scope: later.scope, isEntered: later.isEntered });
    earlier.site = { ...earlier.site, handlerUses, locals, callee, isNamedByKey };
    earlier.parts.handler = later.parts.handler;
  }
  return byValue;
}

/** The object keys and the variables under which modules store their tools. */
function storedNames(
  modules: LoadedModule[],
  byValue: Map<unknown, DefinedTool>,
): Record<"keys" | "variables", Map<DefinedTool, string>> {
  const keys = new Map<DefinedTool, string>();
  const variables = new Map<DefinedTool, string>();
  for (const { scope, module } of modules) {
    for (const variable of module.chunks.flatMap(({ declares }) => declares)) {
      const value = valueIn(attempt(() => scope.values[variable]));
      const held = byValue.get(value);
      if (held && variable !== DEFAULT_BINDING && !variables.has(held))
        variables.set(held, variable);
      if (held || !isRecord(value) || valueIn(attempt(() => value.constructor)) !== Object)
        continue;
      const holder = valueIn(attempt(() => value.tools));
      const toolset = isRecord(holder) && !Array.isArray(holder) ? holder : value;
      for (const [key, property] of Object.entries(Object.getOwnPropertyDescriptors(toolset))) {
        const tool = byValue.get(property.value);
        if (tool && key !== "function") keys.set(tool, key);
      }
    }
  }
  return { keys, variables };
}

/** The key that a `tools` object gives each tool. Where files differ, the first one decides. */
function aliasesOf(
  modules: LoadedModule[],
  byValue: Map<unknown, DefinedTool>,
): (tool: DefinedTool, variable: string) => string | undefined {
  const byTool = new Map<DefinedTool, string>();
  const byName = new Map<string, string>();
  for (const { module, scope } of modules.toReversed()) {
    for (const [binding, key] of module.aliases) {
      const entry = module.imports.find(({ as }) => as === binding);
      const held = byValue.get(valueIn(attempt(() => scope.values[binding])));
      const [only, other] =
        modules.find((own) => entry?.name === "default" && own.module.path === entry.from)
          ?.definitions ?? [];
      const tool = held ?? (only && !other ? byValue.get(only.value) : undefined);
      if (tool) byTool.set(tool, key);
      else byName.set(entry && entry.name !== "default" ? entry.name : binding, key);
    }
  }
  return (tool, variable) =>
    (byValue.get(tool.call?.result) === tool ? tool.call?.key : undefined) ??
    tool.site.key ??
    byTool.get(tool) ??
    byName.get(variable);
}

/** The source's tools, in the order written, each under the name that a model would see. */
export function nameTools(modules: LoadedModule[], isGroup = false): NamedTool[] {
  const all = modules.flatMap(({ definitions }) => definitions);
  const exported = exportedValues(modules);
  const mayWrap = all.filter(({ site, parts }) => parts.handler && !site.writtenDescription);
  const real = all.filter((one) => !isTemplate(one) && !isSharedBase(one, mayWrap, exported));
  const written = real.toSorted(
    (a, b) => Number(b.site.writtenDescription) - Number(a.site.writtenDescription),
  );
  const byValue = withoutWrappers(real.length > 0 || isGroup ? written : all);
  const kept = new Set(
    [...byValue.values()].filter(({ site, call }) => !site.isOmitted && !call?.isOmitted),
  );
  const { keys, variables } = storedNames(modules, byValue);
  const aliasOf = aliasesOf(modules, byValue);
  const counts = new Map<string, number>();
  return modules.flatMap(({ module, definitions }) =>
    definitions
      .filter((definition) => kept.has(definition))
      .sort((a, b) => a.site.index - b.site.index)
      .map((definition) => {
        const { label, owner } = definition.site;
        const called =
          byValue.get(definition.call?.result) === definition ? definition.call?.label : undefined;
        const variable = variables.get(definition) ?? called ?? label ?? owner;
        const alias = aliasOf(definition, variable);
        const sent = definition.site.isNamedByKey ? alias : undefined;
        const name = sent ?? ownName(definition) ?? keys.get(definition) ?? alias ?? variable;
        const count = (counts.get(name) ?? 0) + 1;
        counts.set(name, count);
        return {
          ...definition,
          name,
          isNameGuessed: name === owner && ownName(definition) === undefined,
          key: count > 1 ? `${name}#${count}` : name,
          file: module.path,
        };
      }),
  );
}
