import { namesDifferingBy, singularKey, unorderedKey } from "../name-keys";
import type { LintRule } from "../rule";

export const nameWordOrder: LintRule = {
  id: "name-word-order",
  harm: "mix-up",
  why: "The same words mean the same thing to a model, so it picks between the tools by chance.",
  howToFix: "Keep one, or name each for what only it does.",
  check: namesDifferingBy(
    (tool) => unorderedKey(tool.singularWords) || tool.name,
    singularKey,
    "are the same words in another order",
  ),
};
