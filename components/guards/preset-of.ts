import { HARDENED, NAIVE } from "@/lib/domain/guard-presets";
import type { Guards } from "@/lib/domain/guards";
import { canonicalJson } from "@/lib/utils/json";

export type PresetName = "Hardened" | "Naive" | "Custom";

/** The limits and the shortlist are not part of a preset. */
export function presetOf(guards: Guards): PresetName {
  const switches = ({ limits: _, shortlist: __, ...rest }: Guards): string => canonicalJson(rest);
  if (switches(guards) === switches(HARDENED)) return "Hardened";
  return switches(guards) === switches(NAIVE) ? "Naive" : "Custom";
}
