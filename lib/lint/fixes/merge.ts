import type { FindingFix } from "@/lib/domain/finding";
import type { ToolSpec } from "@/lib/domain/tool";
import { parametersOf } from "@/lib/schema/parameters";
import { wordsOf } from "@/lib/similarity/words";
import { conventionOf, formatName } from "../conventions";
import { DIRECTIONS } from "../vocabulary";

/** A tool, and the words that will choose it. */
type Branch = { tool: ToolSpec; value: string[] };

/** Merges the tools behind a name made of the words that they share, which is not among `taken`. */
export function mergeFix(
  branches: Branch[],
  sharedWords: string[],
  taken: Set<string>,
): FindingFix & { name: string; parameter: string } {
  const convention = conventionOf(branches[0]?.tool.name ?? "") ?? "snake_case";
  const shared = DIRECTIONS.has(sharedWords.at(-1) ?? "") ? sharedWords.slice(0, -1) : sharedWords;
  let words = shared.length > 1 ? shared : [...shared, "by", "scope"];
  while (taken.has(formatName(words, convention))) words = [...words, "scoped"];
  const name = formatName(words, convention);

  const inUse = new Set(
    branches.flatMap(({ tool }) => parametersOf(tool.inputSchema).map(({ path }) => path[0])),
  );
  let parameter = "scope";
  while (inUse.has(parameter)) parameter = `tool_${parameter}`;

  // Each original's own description moves to the parameter.
  const phrases = branches.map(({ tool }) => wordsOf(tool.name).join(" "));
  const edit = {
    kind: "merge" as const,
    name,
    description: `Use it to do one of these, chosen by ${parameter}: ${phrases.join("; ")}.`,
    parameter,
    branches: branches.map(({ tool, value }) => ({ value: value.join("_"), toolId: tool.id })),
  };
  return { label: `Merge into ${name}`, edits: [edit], name, parameter };
}
