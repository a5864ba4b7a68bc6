import { reactionTo, refusedInPattern } from "@/lib/schema/targets/reactions";
import { changesIn } from "../conversion";
import { symptomsOfUnstated, unstated } from "../hidden-constraints";
import type { LintRule } from "../rule";

export const schemaLostConstraint: LintRule = {
  id: "schema-lost-constraint",
  harm: "bad-arguments",
  why: "The provider drops or refuses these keywords, so a model breaks limits that it was never shown. Calls are still checked against them.",
  howToFix: "Say the same in the parameter's description.",
  check(toolset) {
    const lost = changesIn(toolset).filter(
      ({ kind, keyword, value, target }) =>
        kind === "lost" && !(keyword === "pattern" && refusedInPattern(String(value), target)),
    );
    const isRefused = lost.some(
      (change) => reactionTo(change, change.target) === "refuses" && unstated(change).length > 0,
    );
    const refusal = isRefused ? ". Sent as it is written, the request is refused" : "";
    const model = `a model behind ${toolset.provider?.label}${refusal}`;
    return symptomsOfUnstated(lost.flatMap(unstated), [
      `never reaches ${model}`,
      `never reach ${model}`,
    ]);
  },
};
