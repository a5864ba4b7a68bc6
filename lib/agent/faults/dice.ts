import type { Fault } from "@/lib/domain/fault";
import { seededRandom } from "@/lib/utils/random";

/** The first fault of these kinds that strikes at a place in the run. The same seed gives the same answer. */
export type FaultDice = (
  kinds: readonly Fault["kind"][],
  place: string,
  toolId?: string,
) => Fault | undefined;

export function createFaultDice(faults: Fault[], seed: number): FaultDice {
  const strikes = new Map<Fault, number>();
  return (kinds, place, toolId) => {
    const fault = faults.find(
      (candidate, index) =>
        kinds.includes(candidate.kind) &&
        (candidate.toolId === undefined || toolId === undefined || candidate.toolId === toolId) &&
        (strikes.get(candidate) ?? 0) < (candidate.atMost ?? Number.POSITIVE_INFINITY) &&
        seededRandom(seed, "fault", index, place)() < candidate.rate,
    );
    if (fault) strikes.set(fault, (strikes.get(fault) ?? 0) + 1);
    return fault;
  };
}
