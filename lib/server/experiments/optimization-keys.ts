import type { ExperimentDesign } from "@/lib/domain/experiment";
import { hashOf } from "@/lib/utils/hash";

/** Equal for two designs that ask the model the same, whatever they may spend. */
export function keyOfDesign({ plan, ...design }: ExperimentDesign): string {
  const { name: _name, budget: _budget, concurrency: _concurrency, ...asked } = plan;
  return hashOf([asked, design]);
}
