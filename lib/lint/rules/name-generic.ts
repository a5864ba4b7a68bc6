import { code } from "@/lib/utils/phrases";
import { eachTool, type LintRule } from "../rule";
import { wordSet } from "../vocabulary";

const GENERIC_WORDS = wordSet(`
  do run exec execute process handle perform manage call invoke my the main default generic all new
  data info information detail result stuff thing something action input helper handler util utility
  misc func fn foo temp tmp api tool function
`);
const VERBS = wordSet(`
  get fetch retrieve read load list search find query lookup create add set update edit delete
  remove send save check
`);

export const nameGeneric: LintRule = {
  id: "name-generic",
  harm: "overused",
  why: "A name that fits any question attracts calls meant for other tools, or none at all.",
  howToFix: "Name the action and the thing: `search_orders`, not `search` or `get_data`.",
  check: eachTool((tool, { tools }) => {
    const words = tool.singularWords.filter((word) => !/^\d+$/.test(word));
    if (words.length === 0 || !words.every((word) => GENERIC_WORDS.has(word) || VERBS.has(word)))
      return undefined;
    // `list_tools`, `list_processes`, `actions_get` and `run_query` are about real things.
    if (VERBS.has(words[0] ?? "") && /^(tool|function|api|process|action)$/.test(words[1] ?? ""))
      return undefined;
    if (tool.words.includes("actions") || /^(query|search|list)$/.test(words[1] ?? ""))
      return undefined;
    // Some hosts ask for tools named `search` and `fetch`, and a single tool cannot be confused.
    const bareVerb = words.length === 1 && VERBS.has(words[0] ?? "");
    if (bareVerb && tools.length === 1) return undefined;
    const message = `${code(tool.name)} does not say what it works on.`;
    return { severity: bareVerb ? "note" : "warning", message };
  }),
};
