import type { FoundTool, Requests, SourceProblem } from "@/lib/sandbox/protocol";
import { stringifyJson } from "@/lib/utils/json";
import { agree, named } from "@/lib/utils/phrases";

type Described = Requests["describe"]["answer"];

/** What an empty value leaves in a text. */
const SHOWS_A_GAP = /\bundefined\b|\[object Object\]|\bNaN\b/;

function isWhole({ name, description, inputSchema }: FoundTool): boolean {
  return description !== "" && !SHOWS_A_GAP.test(stringifyJson([name, description, inputSchema]));
}

/**
 * Adds the tools that loaded only once options and settings were taken as empty. Their code cannot
 * run, since a call is made without those guesses.
 */
export function withAssumedTools(known: Described, assumed: Described): Described {
  const byKey = new Map(known.tools.map((tool) => [tool.key, tool]));
  const names = new Set(known.tools.map(({ name }) => name));
  const isLoaded = ({ file, site, name }: FoundTool): boolean =>
    names.has(name) ||
    known.tools.some((tool) => tool.file === file && tool.site === site && !isFactory(tool));
  const counts = (list: FoundTool[], one: FoundTool): number =>
    list.filter(({ file, site }) => file === one.file && site === one.site).length;
  const isFactory = (tool: FoundTool): boolean =>
    counts(assumed.tools, tool) > counts(known.tools, tool);
  const added = assumed.tools.filter((tool) => isWhole(tool) && !isLoaded(tool));
  const [first] = added;
  if (!first) return known;

  const mockReason = "It is built from values that only your application has.";
  const inOrder = assumed.tools.flatMap((tool): FoundTool | FoundTool[] =>
    added.includes(tool)
      ? { ...tool, zod: undefined, hasHandler: false, mockReason }
      : (byKey.get(tool.key) ?? []),
  );
  const isMended = ({ file, line, tool, isOurLimit }: SourceProblem): boolean =>
    !!isOurLimit &&
    added.some((one) => one.name === tool || (one.file === file && one.line === line));
  const note: SourceProblem = {
    severity: "warning",
    message: `${named(added)} ${agree(added, "is", "are")} built from options or environment variables, which were taken as empty.`,
    tool: first.name,
    file: first.file,
    line: first.line,
    isOurLimit: true,
  };
  return {
    tools: [...new Set([...inOrder, ...known.tools])],
    problems: [...known.problems.filter((problem) => !isMended(problem)), note],
  };
}
