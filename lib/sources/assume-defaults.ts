import type { Source } from "@/lib/domain/source";
import type { FoundTool, Requests, SourceProblem } from "@/lib/sandbox/protocol";
import { stringifyJson } from "@/lib/utils/json";
import { agree, named } from "@/lib/utils/phrases";

type Described = Requests["describe"]["answer"];

/** What an empty value leaves in a text. */
const SHOWS_A_GAP = /\bundefined\b|\[object Object\]|\bNaN\b/;
const MOCK_REASON = "It is built from values that only your application has.";

function isWhole({ name, description, inputSchema }: FoundTool): boolean {
  return description !== "" && !SHOWS_A_GAP.test(stringifyJson([name, description, inputSchema]));
}

function isAbout({ file, line, isOurLimit }: SourceProblem, tool: FoundTool): boolean {
  return !!isOurLimit && file === tool.file && line === tool.line;
}

/** Gives the tools whose description could not be computed the text that stands in their code. */
async function withWrittenText(tools: FoundTool[], source: Source): Promise<FoundTool[]> {
  if (!tools.some(({ gap }) => gap === "description")) return tools;
  const textOf = (await import("./folder/written-description")).writtenDescriptions(source);
  return tools.map((tool) =>
    tool.gap === "description" ? { ...tool, description: textOf(tool.file, tool.site) } : tool,
  );
}

function noteOn(tools: FoundTool[], message: string): SourceProblem[] {
  const [first] = tools;
  if (!first) return [];
  return [{ severity: "warning", message, file: first.file, line: first.line, isOurLimit: true }];
}

/**
 * Adds the tools that loaded only once options and settings were taken as empty. Their code cannot
 * run, since a call is made without those guesses.
 */
export async function withAssumedTools(
  known: Described,
  assumed: Described,
  source: Source,
): Promise<Described> {
  const byName = new Map(known.tools.map((tool) => [tool.name, tool]));
  const added: FoundTool[] = [];
  for (const tool of await withWrittenText(assumed.tools, source)) {
    const hasFailed = known.problems.some((one) => isAbout(one, tool) && one.tool === tool.name);
    if (byName.has(tool.name) || !isWhole(tool) || (tool.gap && !hasFailed)) continue;
    const mocked = { ...tool, zod: undefined, hasHandler: false, mockReason: MOCK_REASON };
    byName.set(tool.name, mocked);
    added.push(mocked);
  }
  if (added.length === 0) return known;

  // The first reading entered a factory that has since been called.
  const isReplaced = (tool: FoundTool): boolean =>
    tool.gap === "name" && added.some(({ file, site }) => file === tool.file && site === tool.site);
  const inOrder = assumed.tools.flatMap(({ name }) => byName.get(name) ?? []);
  const partial = added.filter(({ gap }) => gap === "description");
  const guessed = added.filter((tool) => !partial.includes(tool));
  return {
    tools: [...new Set([...inOrder, ...known.tools])].filter(
      (tool) => added.includes(tool) || !isReplaced(tool),
    ),
    problems: [
      ...known.problems.flatMap((problem): SourceProblem[] => {
        const tool = added.find((one) => isAbout(problem, one));
        if (!tool) return [problem];
        const message = `${problem.message} It is shown as it is written.`;
        return partial.includes(tool) ? [{ ...problem, severity: "warning", message }] : [];
      }),
      ...noteOn(
        guessed,
        `${named(guessed)} ${agree(guessed, "is", "are")} built from options or environment variables, which were taken as empty.`,
      ),
    ],
  };
}

/** No handler runs in a second reading, and most of a group's files are there for them. */
export function withoutHandlerFiles(source: Source): Source {
  const unneeded = new Set(source.group?.forHandlers);
  return { ...source, files: source.files.filter(({ path }) => !unneeded.has(path)) };
}
