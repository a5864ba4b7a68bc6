import type { Place, Problem, Source } from "@/lib/domain/source";
import type { ToolSpec } from "@/lib/domain/tool";
import type { PreparedSource } from "@/lib/sandbox/program/program";
import type { FoundTool, Requests } from "@/lib/sandbox/protocol";
import type { Sandbox } from "@/lib/sandbox/sandbox";
import type { SessionAnswer } from "@/lib/sandbox/session";
import { withoutUndefined } from "@/lib/utils/collections";
import { withAssumedTools, withoutHandlerFiles } from "./assume-defaults";
import { readDeclaredSettings } from "./declared-settings";
import { readSchema } from "./documents/standard-schema";
import { readOptions } from "./read-options";

export type CompiledCode = {
  tools: ToolSpec[];
  problems: Problem[];
  zod?: 3 | 4;
  /** For each tool id, the index of its definition site in its file. */
  sites: Map<string, number>;
  imported: string[];
  /** A time or memory limit stopped the load. It may succeed on a less busy machine. */
  wasStopped: boolean;
};

function toSpec(found: FoundTool, place: Place): { spec?: ToolSpec; problem?: Problem } {
  const { key, file: _file, line: _line, site: _site, gap, hasHandler, options, ...fields } = found;
  const about = { tool: found.name, place };
  const settings = readDeclaredSettings(found.settings, found.name);
  if (!settings.ok) return { problem: { severity: "error", message: settings.error, ...about } };
  const { options: read, warning } = readOptions(options);
  const { schema, written } = found.zod
    ? { schema: found.inputSchema }
    : readSchema(found.inputSchema);
  const spec = withoutUndefined<ToolSpec>({
    id: key,
    ...fields,
    ...read,
    inputSchema: schema,
    writtenSchema: written ?? found.writtenSchema,
    place,
    implementation: hasHandler ? "code" : "none",
    isDescriptionPartial: gap === "description" || undefined,
    usesFetch: (hasHandler && found.usesFetch) || undefined,
    hasToModelOutput: found.hasToModelOutput || undefined,
    settings: Object.keys(settings.value).length > 0 ? settings.value : undefined,
  });
  return { spec, problem: warning && { severity: "warning", message: warning.message, ...about } };
}

async function describe(
  prepared: PreparedSource,
  sandbox: Sandbox,
): Promise<SessionAnswer<Requests["describe"]["answer"]>> {
  const session = sandbox.open(prepared);
  return session.request("describe", {}).finally(session.close);
}

/** Loads a source's modules in the sandbox and reads their tools. */
export async function compileCode(source: Source, sandbox: Sandbox): Promise<CompiledCode> {
  const sourceId = source.id;
  const prepared = await sandbox.prepare(source);
  const answer = await describe(prepared, sandbox);
  let found = answer.ok ? answer.value : { tools: [], problems: [] };
  if (answer.ok && (found.needsDefaults || prepared.hasFactoryCalls)) {
    const second = await describe(
      await sandbox.prepare(withoutHandlerFiles(source), true),
      sandbox,
    );
    if (second.ok) found = await withAssumedTools(found, second.value, source);
  }
  const problems: Problem[] = [...prepared.problems, ...found.problems].map(
    ({ severity, message, tool, missingFile, isOurLimit, ...place }) => ({
      severity,
      message,
      tool,
      missingFile,
      isOurLimit,
      place: { sourceId, ...place },
    }),
  );
  if (!answer.ok) {
    const place = { sourceId, file: source.files[0]?.path, ...answer.location };
    problems.push({ severity: "error", message: answer.error.message, place, isOurLimit: true });
  }
  const tools: ToolSpec[] = [];
  for (const tool of found.tools) {
    const { spec, problem } = toSpec(tool, { sourceId, file: tool.file, line: tool.line });
    if (problem) problems.push(problem);
    if (spec) tools.push(sandbox.runsNatively(source) ? { ...spec, native: true } : spec);
  }
  const sites = new Map(found.tools.map(({ key, site }) => [key, site]));
  return {
    tools,
    problems,
    zod: prepared.zod,
    imported: prepared.imported,
    sites,
    wasStopped: !answer.ok,
  };
}
