import { namesDifferingBy, normalizedKey, singularKey } from "../name-keys";
import type { LintRule } from "../rule";
import type { LintTool } from "../toolset";

const MANY = /^\W*lists?\b|\b(all|multiple|several|list of)\b/i;
const ONE = /\b(one|single|specific|by (its )?id)\b/i;

export const namePlural: LintRule = {
  id: "name-plural",
  harm: "mix-up",
  why: "One letter decides which tool runs, and a question seldom says whether it wants one thing or several.",
  howToFix: "Let the verb carry the difference: `get_user` for one, `list_users` for many.",
  check: namesDifferingBy(singularKey, normalizedKey, "differ only by a plural", saysOneAndMany),
};

function saysOneAndMany(tools: LintTool[]): boolean {
  return tools.every(({ words, singularWords, description }) =>
    (words.join() === singularWords.join() ? ONE : MANY).test(description),
  );
}
