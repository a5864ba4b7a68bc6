import { readFileSync } from "node:fs";
import type { ToolSpec } from "@/lib/domain/tool";
import { type Toolset, toolsets } from "./toolsets";

type Answer = { toolset: string; expected: string; probabilities: Record<string, number> };

export type Pair = {
  toolset: Toolset;
  a: ToolSpec;
  b: ToolSpec;
  /** For how many questions of either tool the other was the model's likeliest. */
  confusions: number;
};

export function readAnswers(file: string): (Answer & { chosen: string })[] {
  return readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line): Answer => JSON.parse(line))
    .map((answer) => ({
      ...answer,
      chosen: Object.entries(answer.probabilities).sort((x, y) => y[1] - x[1])[0][0],
    }));
}

/** Every pair of tools that were offered together, from the answers that `collect.ts` wrote. */
export function readPairs(file: string): Pair[] {
  const answers = readAnswers(file);
  return toolsets().flatMap((toolset) => {
    const own = answers.filter((answer) => answer.toolset === toolset.id);
    return toolset.tools.flatMap((b, at) =>
      toolset.tools.slice(0, at).map((a) => {
        const asked = own.filter(({ expected }) => [a.name, b.name].includes(expected));
        const otherOf = ({ expected }: Answer): string => (expected === a.name ? b.name : a.name);
        const confusions = asked.filter((one) => one.chosen === otherOf(one)).length;
        return { toolset, a, b, confusions };
      }),
    );
  });
}
