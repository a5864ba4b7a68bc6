import { namesDifferingBy, normalizedKey } from "../name-keys";
import type { LintRule } from "../rule";

export const nameCase: LintRule = {
  id: "name-case",
  harm: "mix-up",
  why: "A model reads both as the same words, and often rewrites a name in the style of the other names.",
  howToFix: "Keep one, or give each a name that says how it differs.",
  check: namesDifferingBy(
    normalizedKey,
    ({ name }) => name,
    "differ only by letter case or separators",
  ),
};
