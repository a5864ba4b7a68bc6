import { parametersOf } from "@/lib/schema/parameters";
import { wordsOf } from "@/lib/similarity/words";
import { groupBy } from "@/lib/utils/collections";
import { code, listed } from "@/lib/utils/phrases";
import { canonicalWord, isVerb, synonymMap } from "../canonical-words";
import { differ, groupsSharingKey } from "../groups";
import type { LintRule, RuleReport } from "../rule";
import type { LintTool } from "../toolset";

const SAME_NAMES = [
  "query q searchquery searchterm",
  "limit maxresults maxitems numresults",
  "perpage pagesize",
  "email emailaddress",
  "phone phonenumber",
  "zip zipcode postalcode postcode",
  "startdate fromdate datefrom",
  "enddate todate dateto",
  "userid uid",
];
const SAME_WORDS = [
  "id identifier",
  "number num no nr",
  "quantity qty",
  "customer cust",
  "account acct",
  "latitude lat",
  "longitude lon lng",
  "language lang",
  "description desc",
];

const NAMES = synonymMap(SAME_NAMES);
const WORDS = synonymMap(SAME_WORDS);

type Use = { tool: LintTool; name: string };

export const parameterTwoNames: LintRule = {
  id: "parameter-two-names",
  harm: "bad-arguments",
  why: "A model reuses a parameter name from one tool in another, where it does not exist.",
  howToFix: "Use one name for one thing in every tool.",
  check({ tools }) {
    const uses = tools.flatMap((tool) =>
      parametersOf(tool.inputSchema)
        .filter(({ path }) => path.length === 1)
        .map(({ path: [name = ""] }) => ({ tool, name })),
    );
    return (
      groupsSharingKey(uses, ({ tool, name }) => [`${tool.place.sourceId} ${conceptOf(name)}`])
        .filter((group) => differ(group, ({ name }) => name))
        // A tool that takes both names means two things by them.
        .filter((group) => new Set(group.map(({ tool }) => tool)).size === group.length)
        .map(reportOf)
    );
  },
};

function conceptOf(name: string): string {
  const words = wordsOf(name).map(
    (word) => WORDS.get(word) ?? (isVerb(word) ? word : canonicalWord(word)),
  );
  const letters = words.join("") || name;
  return NAMES.get(letters) ?? letters;
}

/** Reports the tools that do not use the most common name. */
function reportOf(uses: Use[]): RuleReport {
  const spellings = [...groupBy(uses, ({ name }) => name)].sort(
    (a, b) => b[1].length - a[1].length,
  );
  const where = spellings.map(([name, [first, ...others]]) => {
    const more = others.length > 0 ? ` and ${others.length} more` : "";
    return `${code(name)} (${code(first?.tool.name ?? "")}${more})`;
  });
  return {
    severity: "note",
    subjects: spellings.map(([name]) => name),
    tools: spellings.slice(1).flatMap(([, others]) => others.map(({ tool }) => tool)),
    message: `The same parameter has several names: ${listed(where)}.`,
  };
}
