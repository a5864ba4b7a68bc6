import type { JsonObject } from "@/lib/domain/json";
import { messageOf } from "@/lib/utils/errors";
import { effectOfHints } from "@/lib/utils/mcp";
import { locationIn } from "../location";
import type { FoundTool, Location, Requests, SourceProblem } from "../protocol";
import { valueIn } from "./definitions";
import type { Loaded } from "./load";
import { attempt, isRecord, MissingDependency, type ValueOrError } from "./missing";
import { isTemplate, type NamedTool } from "./name-tools";
import { optionsOf } from "./options";
import { emptiedByRealConverter } from "./packages";
import { convert, writtenSchemaOf, zodOf, zodVersionOf } from "./schemas";
import { findDependencyError, scopeWith } from "./scope";
import { toJson } from "./to-json";

class PartError {
  constructor(
    readonly part: string,
    readonly error: unknown,
  ) {}
}

function causeOf(error: unknown): string {
  return messageOf(error)
    .replace(/^not a function$/, "it calls something that is not a function")
    .replace(/\.?$/, ".");
}

export function explain(subject: string, error: unknown): string {
  if (error instanceof MissingDependency) return `${subject} needs ${error.needs}.`;
  return `${subject} did not load: ${causeOf(error)}`;
}

function whereThrown(error: unknown): Location | undefined {
  const isPlaced = error instanceof Error && !(error instanceof MissingDependency);
  return isPlaced ? locationIn(error.stack ?? "") : undefined;
}

function valueOrThrow<Value>(
  part: string,
  read: ValueOrError<Value> | undefined,
): Value | undefined {
  if (read && "error" in read) throw new PartError(part, read.error);
  return read?.value;
}

function text(part: string, read: ValueOrError | undefined): string | undefined {
  const value = valueOrThrow(part, read);
  if (value === undefined || typeof value === "string") return value;
  throw new PartError(part, new TypeError("It is not a string."));
}

function dependencyErrorIn(
  names: string[],
  { site, scope, isEntered }: NamedTool,
  seen?: Set<unknown>,
): unknown {
  return findDependencyError(
    scope,
    names.filter(
      (name) =>
        !site.locals.includes(name) || (isEntered && (name === "this" || scopeWith(scope, name))),
    ),
    seen,
  );
}

function handlerError(tool: NamedTool, seen: Set<unknown>): unknown {
  const { parts, site, routed } = tool;
  if (routed) return findDependencyError(routed.scope, routed.uses, seen);
  if (!parts.handler) return undefined;
  return "error" in parts.handler
    ? parts.handler.error
    : dependencyErrorIn(site.handlerUses, tool, seen);
}

export function mockReasonOf(tool: NamedTool, seen: Set<unknown>): string | undefined {
  const error = handlerError(tool, seen);
  if (error instanceof MissingDependency) return explain("Its handler", error);
  return error ? explain("Something that its handler uses", error) : undefined;
}

export function settingsOf({ config }: Pick<NamedTool, "config">): JsonObject {
  const read = (key: string): unknown => valueIn(attempt(() => config[key]));
  // A function may decide for each call. To be safe, we treat it as always needing approval.
  const needsApproval = read("needsApproval") || read("requireApproval");
  const declared = attempt(() => config.whetstone);
  const own = toJson(valueOrThrow("settings", declared));
  const effect = effectOfHints(read("annotations"));
  return {
    ...(effect && { effect }),
    ...(needsApproval ? { needsApproval: true } : {}),
    ...(isRecord(own) ? (own as JsonObject) : {}),
  };
}

function describeTool(
  tool: NamedTool,
  warn: (message: string, isOurLimit?: boolean) => void,
  isLenient: boolean,
): FoundTool {
  const { key, name, file, site, parts } = tool;
  valueOrThrow("definition", tool.failure);
  const isUnnamed = parts.name ? text("name", parts.name) === undefined : "name" in tool.config;
  if (isUnnamed && tool.isEntered) throw new PartError("name", new TypeError("It is undefined."));
  const lacksDescription = isLenient && !!parts.description && "error" in parts.description;
  const written = lacksDescription ? "" : text("description", parts.description);
  const given = valueOrThrow("schema", parts.schema) ?? {};
  const converted = attempt(() => convert(given, "input"));
  const input = valueOrThrow("schema", converted);
  // A refinement runs only during a call, so its missing dependencies have not thrown yet.
  const error = input?.refinements && dependencyErrorIn(site.schemaUses, tool);
  if (error instanceof MissingDependency) throw new PartError("schema", error);
  const { description: ofSchema, ...undescribed } = input?.schema ?? {};
  const usesSchemaText = written === undefined && typeof ofSchema === "string";
  const declared = parts.output;
  const output =
    declared && "value" in declared
      ? attempt(() => convert(declared.value, "output").schema)
      : declared;
  if (output && "error" in output)
    warn(
      explain(`The output schema of \`${name}\``, output.error),
      output.error instanceof MissingDependency || undefined,
    );
  if (isRecord(given) && emptiedByRealConverter.has(given)) {
    warn(
      `\`${name}\` passes a Zod 4 schema to zodToJsonSchema, which in your application silently gives an empty schema. Use z.toJSONSchema, or switch this source to Zod 3.`,
    );
  }
  const used = new Set<unknown>();
  const mockReason = mockReasonOf(tool, used);
  return {
    key,
    name,
    file,
    line: site.line,
    site: site.index,
    gap: lacksDescription ? "description" : tool.isNameGuessed ? "name" : undefined,
    description: usesSchemaText ? ofSchema : (written ?? ""),
    inputSchema: usesSchemaText || !input ? undescribed : input.schema,
    outputSchema: valueIn(output) as JsonObject | undefined,
    refinements: input?.refinements,
    droppedByZod: input?.droppedByZod,
    writtenSchema: emptiedByRealConverter.has(given)
      ? undefined
      : writtenSchemaOf(given, tool.isMcp),
    zod: zodVersionOf(zodOf(given)),
    hasHandler: typeof valueIn(parts.handler) === "function" && !mockReason,
    usesFetch: used.has("fetch"),
    hasToModelOutput: "toModelOutput" in tool.config,
    mockReason,
    settings: settingsOf(tool),
    options: optionsOf(tool, (key, cause) => warn(explain(`\`${key}\` of \`${name}\``, cause))),
  };
}

/** Places that make tools from values which never came, unless they may only pass on tools that were found. */
function unknownTools(named: NamedTool[], { modules }: Loaded): SourceProblem[] {
  if (named.some(({ site }) => site.kind === "object" || site.kind === "class")) return [];
  const message =
    "Tools are made here from values that only the application has, so they were not read.";
  return modules.flatMap(({ module, definitions }) =>
    definitions
      .filter(
        (one) =>
          isTemplate(one) && !one.site.isOmitted && !named.some(({ site }) => site === one.site),
      )
      .map(({ site }) => ({
        severity: "warning",
        message,
        file: module.path,
        line: site.line,
        isOurLimit: true,
      })),
  );
}

export function describe(named: NamedTool[], loaded: Loaded): Requests["describe"]["answer"] {
  const tools: FoundTool[] = [];
  const problems: SourceProblem[] = [];
  const reported = new Set<unknown>();
  let needsDefaults = false;
  for (const tool of named) {
    const about = { tool: tool.name, file: tool.file, line: tool.site.line };
    const warn = (message: string, isOurLimit?: boolean): void =>
      void problems.push({ ...about, severity: "warning", message, isOurLimit });
    try {
      tools.push(describeTool(tool, warn, !!loaded.isGroup && !!loaded.assumesDefaults));
    } catch (thrown) {
      const { part, error } =
        thrown instanceof PartError ? thrown : new PartError("definition", thrown);
      const message = explain(`The ${part} of \`${tool.name}\``, error);
      const missingFile = error instanceof MissingDependency ? error.file : undefined;
      // A folder's code was written for its own packages, callers and `import()`, which the sandbox lacks.
      const mayBeOurs =
        loaded.isGroup && (error instanceof TypeError || error instanceof ReferenceError);
      const isOurLimit = error instanceof MissingDependency || mayBeOurs || undefined;
      const cause = { message, missingFile, isOurLimit };
      problems.push({ ...about, ...whereThrown(error), severity: "error", ...cause });
      reported.add(error);
      needsDefaults ||=
        error instanceof MissingDependency && (error.isParameter || !!loaded.isGroup);
    }
  }
  problems.push(...unknownTools(named, loaded));
  // In a folder, a statement that no tool needs is the application's own business.
  for (const { error, ...location } of loaded.isGroup ? [] : loaded.failures) {
    if (error instanceof MissingDependency || reported.has(error)) continue;
    reported.add(error);
    const message = `This statement failed and was skipped: ${causeOf(error)}`;
    const severity = tools.length > 0 ? "warning" : "error";
    problems.push({ ...location, ...whereThrown(error), severity, message });
  }
  return { tools, problems, needsDefaults };
}
