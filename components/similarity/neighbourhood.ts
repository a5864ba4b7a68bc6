import type { ToolSpec } from "@/lib/domain/tool";
import type { ConfusablePair } from "@/lib/similarity/confusable";

export type Compare = (a: string, b: string) => ConfusablePair;

const MOST_TOOLS = 12;

/** The tools most like either of the pair, each next to its closest match, so that look-alikes form blocks. */
export function neighbourhood(
  tools: ToolSpec[],
  { a, b }: ConfusablePair,
  compare: Compare,
): ToolSpec[] {
  const near =
    tools.length > MOST_TOOLS ? bySimilarity(tools, [a, b], compare).slice(0, MOST_TOOLS) : tools;
  const chain = near.slice(0, 1);
  for (let last = chain[0]; last; ) {
    const left = near.filter((tool) => !chain.includes(tool));
    [last] = bySimilarity(left, [last.id], compare);
    if (last) chain.push(last);
  }
  return chain;
}

function bySimilarity(tools: ToolSpec[], ids: string[], compare: Compare): ToolSpec[] {
  return tools
    .map((tool) => ({
      tool,
      likeness: Math.max(...ids.map((id) => (id === tool.id ? 2 : compare(id, tool.id).score))),
    }))
    .sort((x, y) => y.likeness - x.likeness)
    .map(({ tool }) => tool);
}

export function isSamePair(x: ConfusablePair, y: ConfusablePair): boolean {
  return (x.a === y.a && x.b === y.b) || (x.a === y.b && x.b === y.a);
}
