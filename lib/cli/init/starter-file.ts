import { stringify } from "yaml";
import type { ToolSpec } from "@/lib/domain/tool";
import { starterCases } from "@/lib/experiments/cases/starter-cases";

const HEADING = `# Starter cases, made from the tools' descriptions with made-up values, so they are easy to pass.
# Replace them with what your users really ask, or keep runs as cases in "whetstone serve".
`;

export function starterFile(tools: ToolSpec[]): { text: string; count: number } {
  const cases = starterCases(tools).map(({ prompt, expect }) => ({
    prompt,
    expect: expect.map(({ tool }) => tool),
  }));
  return { text: HEADING + stringify(cases, { lineWidth: 0 }), count: cases.length };
}
