import { LRUCache } from "lru-cache";
import type { Compiled } from "@/lib/domain/analysis";
import { LIMITS } from "@/lib/domain/limits";
import { adviceForOtherLanguages, isOtherLanguage } from "@/lib/domain/other-languages";
import { toolFileIn } from "@/lib/domain/promptfoo";
import type { McpServer, Place, Problem, Source } from "@/lib/domain/source";
import { charactersIn, isOversized } from "@/lib/domain/source-size";
import type { ToolSpec } from "@/lib/domain/tool";
import { isDocument } from "@/lib/sandbox/is-document";
import { contentKey, type Sandbox } from "@/lib/sandbox/sandbox";
import { qualifiedId } from "@/lib/sandbox/tool-id";
import { runTask } from "@/lib/utils/event-loop";
import { megabytes, plural } from "@/lib/utils/phrases";
import { type CompiledCode, compileCode } from "./compile-code";
import { readDocument } from "./documents/read-document";
import { problemsOfGroup } from "./folder/group-problems";

const NO_CODE: CompiledCode = {
  tools: [],
  problems: [],
  sites: new Map(),
  imported: [],
  wasStopped: false,
};

const cache = new LRUCache<string, Promise<CompiledCode>>({
  max: 50,
  maxSize: 4 * LIMITS.sourceBytes,
});

function refusal(message: string, place: Place): Problem {
  return { severity: "error", message, place };
}

async function compileFiles(source: Source, sandbox: Sandbox): Promise<CompiledCode> {
  const [first] = source.files;
  if (first && source.files.length === 1 && !source.group && isOtherLanguage(first)) {
    const problem = refusal(adviceForOtherLanguages([first.path]), { sourceId: source.id });
    return { ...NO_CODE, problems: [{ ...problem, isOurLimit: true }] };
  }
  const hasCode = !source.files.every(isDocument);
  const code = hasCode ? await compileCode(source, sandbox) : NO_CODE;
  const documents = await Promise.all(
    source.files
      .filter((file) => isDocument(file) && !file.isText && !code.imported.includes(file.path))
      .filter((file) => source.group?.entries.includes(file.path) ?? true)
      .map((file) =>
        runTask(
          { name: "readDocument", characters: file.text.length },
          readDocument,
          file,
          source.id,
        ),
      ),
  );
  const tools = [code, ...documents].flatMap((part) => part.tools);
  const problems = [code, ...documents].flatMap((part) => part.problems);
  if (source.group && !sandbox.runsNatively(source)) problems.push(...problemsOfGroup(source));
  if (tools.length + problems.length === 0 && source.files.some(({ text }) => text.trim())) {
    const toolFile = first && toolFileIn(first.text);
    problems.push({
      severity: "warning",
      message: toolFile
        ? `The tools of this promptfoo configuration are in ${toolFile}. Give that file instead.`
        : "No tools were found. Define one with tool({ description, inputSchema }) or z.object({ ... }), or paste a JSON tool list.",
      place: { sourceId: source.id, file: source.files[0]?.path },
    });
  }
  return { ...code, tools, problems };
}

/** A server's annotations may be wrong, so they are ignored until the user trusts the server. */
function servedBy({ trusted }: McpServer, tool: ToolSpec): ToolSpec {
  const handler = { kind: "mcp", sourceId: tool.place.sourceId, tool: tool.name } as const;
  const effect = trusted ? tool.settings?.effect : undefined;
  return { ...tool, settings: { handler, ...(effect && { effect }) } };
}

/** One source's tools, under the ids that they have within it. */
export async function compileSource(source: Source, sandbox: Sandbox): Promise<CompiledCode> {
  if (isOversized(source)) {
    const message = `This source is larger than the limit of ${megabytes(LIMITS.sourceBytes)}.`;
    return {
      ...NO_CODE,
      problems: [{ ...refusal(message, { sourceId: source.id }), isOurLimit: true }],
    };
  }
  const key = `${contentKey(source)} ${source.id} ${source.native && sandbox.runsNatively(source)}`;
  const compiling = cache.get(key) ?? compileFiles(source, sandbox);
  cache.set(key, compiling, { size: charactersIn(source) + 1 });
  const compiled = await compiling;
  if (compiled.wasStopped) cache.delete(key);
  const { server } = source;
  return server
    ? { ...compiled, tools: compiled.tools.map((tool) => servedBy(server, tool)) }
    : compiled;
}

/** Compiles all sources and gives each tool a unique id. Failures are returned as `problems`. */
export async function compileSources(sources: Source[], sandbox: Sandbox): Promise<Compiled> {
  const parts = await Promise.all(sources.map((source) => compileSource(source, sandbox)));
  const problems = parts.flatMap((part) => part.problems);
  const tools = new Map<string, ToolSpec>();
  for (const tool of parts.flatMap((part) => part.tools)) {
    if (tools.size === LIMITS.tools) {
      const message = `A project holds at most ${plural(LIMITS.tools, "tool")}. This one and those after it were left out.`;
      problems.push(refusal(message, tool.place));
      break;
    }
    let { id } = tool;
    while (tools.has(id)) id = qualifiedId(id, tool.place.sourceId);
    tools.set(id, id === tool.id ? tool : { ...tool, id });
  }
  const zodVersions = Object.fromEntries(
    sources.flatMap(({ id }, index) => {
      const zod = parts[index]?.zod;
      return zod ? [[id, zod]] : [];
    }),
  );
  return { tools: [...tools.values()], problems, zodVersions };
}
