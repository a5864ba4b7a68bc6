import type { Case } from "@/lib/domain/case";
import { type DraftKind, QUESTIONS_PER_BATCH } from "@/lib/domain/draft";
import type { ToolSpec } from "@/lib/domain/tool";
import { confusablePairs } from "@/lib/similarity/confusable";
import { cut, toolLine } from "../tool-line";

const SHARES = { "near-miss": 0.3, "no-tool": 0.2 };
/** Lower than for a warning: the closest pairs are worth testing even where none is very close. */
const ALIKE_FROM = 0.2;
const MOST_TOOLS_SHOWN = 30;
const MOST_KNOWN = 8;

/** One request to the model. The brief decides the label, so no draft can name a tool that is not there. */
export type Brief = { kind: DraftKind; tool: ToolSpec; rival?: ToolSpec };

function cycled<Item>(items: Item[], count: number): Item[] {
  return Array.from({ length: count }, (_, at) => items[at % items.length] ?? []).flat() as Item[];
}

/** Tools with the fewest cases come first. The kinds are interleaved, so that stopping early leaves some of each. */
export function briefsFor(tools: ToolSpec[], cases: Case[], count: number): Brief[] {
  const covered = new Map<string, number>();
  for (const { tool } of cases.flatMap(({ expect }) => expect))
    covered.set(tool, (covered.get(tool) ?? 0) + 1);
  const neediest = tools.toSorted((a, b) => (covered.get(a.id) ?? 0) - (covered.get(b.id) ?? 0));
  const byId = new Map(tools.map((tool) => [tool.id, tool]));
  const pairs = confusablePairs(tools, { from: ALIKE_FROM }).flatMap(({ a, b }): Brief[] => {
    const [tool, rival] = [byId.get(a), byId.get(b)];
    return tool && rival
      ? [
          { kind: "near-miss", tool, rival },
          { kind: "near-miss", tool: rival, rival: tool },
        ]
      : [];
  });

  const total = Math.ceil(count / QUESTIONS_PER_BATCH);
  const near = cycled(pairs, Math.round(total * SHARES["near-miss"]));
  const none = cycled(neediest, Math.round(total * SHARES["no-tool"])).map(
    (tool): Brief => ({ kind: "no-tool", tool }),
  );
  const ordinary = cycled(neediest, total - near.length - none.length).map(
    (tool): Brief => ({ kind: "ordinary", tool }),
  );
  return [ordinary, near, none]
    .flatMap((briefs) => briefs.map((brief, at) => ({ brief, place: at / briefs.length })))
    .sort((a, b) => a.place - b.place)
    .map(({ brief }) => brief);
}

function taskOf({ kind, tool, rival }: Brief, tools: ToolSpec[]): string {
  const wanted = `Write ${QUESTIONS_PER_BATCH} different questions or requests that a user might type`;
  if (kind === "no-tool") {
    const shown = [...new Set([tool, ...tools])].slice(0, MOST_TOOLS_SHOWN).map(toolLine);
    return `An assistant has these tools:\n${shown.join("\n")}\n\n${wanted}, near the subject of ${tool.name}, that NONE of the tools can help with: advice, a general question, or something that they cannot do.`;
  }
  const near = rival
    ? ` Each should sound as if it were for ${rival.name}, though only ${tool.name} can do it.`
    : "";
  const shown = [tool, rival ?? []].flat().map(toolLine).join("\n");
  return `An assistant has ${rival ? "these tools" : "this tool"}:\n${shown}\n\n${wanted}, each of which needs exactly one call of ${tool.name}.${near} Give each the made-up values that the call needs.`;
}

/** `known` are cases that there are already, which it is not to write again. */
export function promptFor(
  brief: Brief,
  tools: ToolSpec[],
  known: Pick<Case, "prompt" | "expect">[],
): string {
  const isNone = brief.kind === "no-tool";
  const alike = known
    .filter(({ expect }) => expect[0]?.tool === (isNone ? undefined : brief.tool.id))
    .slice(-MOST_KNOWN)
    .map(({ prompt }) => `- ${cut(prompt, 200)}`);
  return [
    taskOf(brief, tools),
    ...(alike.length > 0 ? [`These exist already, so write others:\n${alike.join("\n")}`] : []),
    `Write as people do, without naming a tool. Reply with one JSON object a line, and nothing else:\n{"question": "what the user types"${isNone ? "" : ', "arguments": {...}'}}`,
  ].join("\n\n");
}
