import type { Source } from "@/lib/domain/source";
import type { ToolSpec } from "@/lib/domain/tool";
import type { Sandbox } from "@/lib/sandbox/sandbox";
import { compileSources } from "@/lib/sources/compile";
import { toolsSource } from "@/lib/trace/tools-source";

/** The ids of the sources that importing transcripts adds. */
const IMPORTED_SOURCE = /^(imported|inferred)-tools(-\d+)?$/;

/** Takes the tools with these names out of the sources that came from transcripts, and gives them as `replaced`. */
export async function withoutImportedTools(
  given: Source[],
  names: Set<string>,
  sandbox: Sandbox,
): Promise<{ sources: Source[]; replaced: ToolSpec[] }> {
  const sources: Source[] = [];
  const replaced: ToolSpec[] = [];
  for (const source of given) {
    const { tools, problems } = await compileSources(
      IMPORTED_SOURCE.test(source.id) ? [source] : [],
      sandbox,
    );
    const kept = tools.filter(({ name }) => !names.has(name));
    // A source with an error may hold more than was read, so it is not written anew.
    if (kept.length === tools.length || problems.some(({ severity }) => severity === "error")) {
      sources.push(source);
      continue;
    }
    replaced.push(...tools.filter(({ name }) => names.has(name)));
    if (kept.length > 0) sources.push(toolsSource(source.id, kept));
  }
  return { sources, replaced };
}
