import { parametersOf } from "@/lib/schema/parameters";
import { wordsOf } from "@/lib/similarity/words";
import { groupBy } from "@/lib/utils/collections";
import { code, listed } from "@/lib/utils/phrases";
import { differ, groupsBy } from "../groups";
import { firstWords, isVerb, meaningOf } from "../meanings";
import { lettersKey } from "../name-keys";
import type { Report, Rule } from "../rule";
import type { Tool } from "../toolset";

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

const NAMES = firstWords(SAME_NAMES);
const WORDS = firstWords(SAME_WORDS);

type Use = { tool: Tool; name: string };

export const parameterTwoNames: Rule = {
  id: "parameter-two-names",
  why: "A model carries a parameter's name from one tool to the next, where it is then unknown.",
  howToFix: "Use one name for one thing in every tool.",
  check({ tools }) {
    const uses = tools.flatMap((tool) =>
      parametersOf(tool.inputSchema)
        .filter(({ path }) => path.length === 1)
        .map(({ path: [name = ""] }) => ({ tool, name })),
    );
    return (
      groupsBy(uses, ({ tool, name }) => [`${tool.place.sourceId} ${conceptOf(name)}`])
        .filter((group) => differ(group, ({ name }) => name))
        // A tool that takes both names means two things by them.
        .filter((group) => new Set(group.map(({ tool }) => tool)).size === group.length)
        .map(reportOf)
    );
  },
};

function conceptOf(name: string): string {
  const words = wordsOf(name).map(
    (word) => WORDS.get(word) ?? (isVerb(word) ? word : meaningOf(word)),
  );
  const letters = words.join("") || name;
  return NAMES.get(letters) ?? letters;
}

/** The tools that use the usual name are not at fault. */
function reportOf(uses: Use[]): Report {
  const spellings = [...groupBy(uses, ({ name }) => name)].sort(
    (a, b) => b[1].length - a[1].length,
  );
  const where = spellings.map(([name, [first, ...others]]) => {
    const more = others.length > 0 ? ` and ${others.length} more` : "";
    return `${code(name)} (${code(first?.tool.name ?? "")}${more})`;
  });
  return {
    severity: differ(uses, lettersKey) ? "note" : "warning",
    tools: spellings.slice(1).flatMap(([, others]) => others.map(({ tool }) => tool)),
    message: `One thing goes by several names: ${listed(where)}.`,
  };
}
