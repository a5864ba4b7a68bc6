import type { ArmResults } from "@/lib/domain/experiment-results";
import { INVENTED, NONE } from "@/lib/domain/grade-labels";

export type Cell = ArmResults["confusions"][number];
export type Axes = { rows: string[]; columns: string[]; toolCount: number };

const isTool = (id: string): boolean => id !== NONE && id !== INVENTED;

/** The cells off the diagonal, the largest first. */
export function mixUps(cells: Cell[]): Cell[] {
  return cells
    .filter(({ expected, called }) => expected !== called)
    .sort((a, b) => b.count - a.count);
}

/** At most `most` tools, those of the largest mix-ups first, in one order on both axes. */
export function axesOf(cells: Cell[], most: number): Axes {
  const ranked = [...mixUps(cells), ...cells].flatMap(({ expected, called }) => [expected, called]);
  const all = [...new Set(ranked)].filter(isTool);
  const tools = all.slice(0, most).sort();
  return { rows: [...tools, NONE], columns: [...tools, NONE, INVENTED], toolCount: all.length };
}
