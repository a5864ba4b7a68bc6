import type { Edit } from "@/lib/domain/edit";
import type { Change } from "@/lib/domain/optimization";
import { applyVariant, type Editable } from "@/lib/schema/apply-variant";
import { riskOf } from "@/lib/schema/edit-text";
import { targetOfEdit, withEdit } from "@/lib/schema/edits";
import { estimateTokens, estimateToolTokens } from "@/lib/schema/tokens";
import { plural } from "@/lib/utils/phrases";
import { describeCauses } from "./causes";
import type { Winner } from "./race";

export function editsOf(changes: { edits: Edit[] }[]): Edit[] {
  return changes.flatMap(({ edits }) => edits).reduce(withEdit, []);
}

/** Whether both write one text, so that they cannot be added in the same round. */
export function clash(a: { edits: Edit[] }, b: { edits: Edit[] }): boolean {
  const targets = new Set(a.edits.map(targetOfEdit));
  return b.edits.some(
    (edit) => edit.kind !== "constrain-parameter" && targets.has(targetOfEdit(edit)),
  );
}

function tokensOf({ tools, system }: Editable): number {
  return tools.reduce((sum, tool) => sum + estimateToolTokens(tool), estimateTokens(system));
}

/** A winner as the next item after `kept`. `start` is the agent before any of them. */
export function changeOf(winner: Winner, kept: Change[], start: Editable): Change {
  const earlier = editsOf(kept);
  const together = editsOf([...kept, winner]);
  const fromStart = (edit: Edit): Edit =>
    ("was" in edit && together.find((other) => targetOfEdit(other) === targetOfEdit(edit))) || edit;
  const risks = [
    ...winner.edits.flatMap((edit) => riskOf(edit, start.tools) ?? []),
    ...(winner.madeUp > 0
      ? [
          `In ${plural(winner.madeUp, "passing case")}, the model then sent a value that the case does not state.`,
        ]
      : []),
  ];
  return {
    rule: winner.rule.id,
    title: winner.title,
    cause: describeCauses(winner.mistakes),
    edits: winner.edits.map(fromStart),
    fixed: winner.fixed.map(({ prompt }) => prompt),
    broke: winner.broke.map(({ prompt }) => prompt),
    closer: winner.closer.length,
    ...(risks.length > 0 && { risk: risks.join(" ") }),
    addedTokens: tokensOf(applyVariant(start, together)) - tokensOf(applyVariant(start, earlier)),
  };
}
