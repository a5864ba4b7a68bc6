import type { Case } from "@/lib/domain/case";
import { hasRubric, toolIdsIn, turnsOf } from "@/lib/domain/case-tools";
import { describeArguments } from "@/lib/schema/wanted-text";
import { plural } from "@/lib/utils/phrases";

export const LABELLED = { model: "model-labelled", dataset: "from a data set", user: "" } as const;

/** What a case asks beyond which tools are called. */
export function conditionsOf(test: Case): string {
  const { expect, ordered, forbidden, answer, history, afterPrompt, results, firstStep } = test;
  const earlierCalls = afterPrompt?.flatMap((each) => (each.role === "tool" ? each.results : []));
  return [
    test.followUps?.length && plural(turnsOf(test).length, "turn"),
    hasRubric(test) && "model-judged rubric",
    ...expect.flatMap((call) => describeArguments(call.arguments ?? {})),
    expect.some(({ accepted }) => accepted) && "accepted values",
    ordered && "in order",
    ...(forbidden ?? []).map((tool) => `never ${tool}`),
    ...(answer ?? []).map((text) => `says “${text}”`),
    history?.length && "after a conversation",
    earlierCalls?.length && `after ${plural(earlierCalls.length, "call")}`,
    firstStep && "next reply only",
    ...Object.keys(results ?? {}).map((tool) => `a result for ${tool}`),
  ]
    .filter(Boolean)
    .join(" · ");
}

export function expectedText(toolIds: string[]): string {
  return toolIds.join(", ") || "no call";
}

/** The tools that each turn should call. */
export function expectedByTurn(test: Case): string {
  return turnsOf(test)
    .map(({ expect }) => expectedText(expect.map(({ tool }) => tool)))
    .join(" → ");
}

/** All that the filter looks in. */
export function searchText(each: Case): string {
  const texts = turnsOf(each).flatMap(({ prompt, rubric }) => [prompt, rubric]);
  const label = LABELLED[each.labelledBy ?? "user"];
  return [...texts, expectedByTurn(each), conditionsOf(each), each.group, label]
    .join("\n")
    .toLowerCase();
}

/** The ids of the tools that a case names and that neither it nor the project has. */
export function missingTools(test: Case, toolIds: Set<string>): string[] {
  const has = (id: string): boolean =>
    test.tools ? test.tools.some(({ name }) => name === id) : toolIds.has(id);
  return toolIdsIn(test).filter((id) => !has(id));
}
