// Candidates that rename the tools which a model mixes up.

import type { EditOf } from "@/lib/domain/edit";
import type { ToolSpec } from "@/lib/domain/tool";
import { conventionOf, formatName } from "@/lib/lint/conventions";
import { isAction } from "@/lib/similarity/synonyms";
import { stemOf, wordsOf } from "@/lib/similarity/words";
import { code, listed, plural } from "@/lib/utils/phrases";
import { asProposal, confusedIn, toolsToTeach, withQuestions } from "./choice-rules";
import type { Rule } from "./rule";

/** Leaves out a name that would be another tool's too. */
function renamesOf(
  some: ToolSpec[],
  all: ToolSpec[],
  rename: (name: string) => string,
): EditOf<"rename">[] {
  const isFree = (name: string): boolean =>
    all.filter((tool) => [tool.name, rename(tool.name)].includes(name)).length === 1;
  return some.flatMap(({ id, name }) =>
    rename(name) !== name && isFree(rename(name))
      ? { kind: "rename" as const, toolId: id, name: rename(name) }
      : [],
  );
}

/** `Hotels_2_SearchHouse` is `search_house`: a prefix that look-alikes share hides what differs. */
function plainName(name: string): string {
  const words = wordsOf(name);
  const verb = words.findIndex((word) => isAction(stemOf(word)));
  const plain = words.slice(verb).filter((word) => !/^\d/.test(word));
  return verb > 0 && plain.length > 1 ? plain.join(name.includes("-") ? "-" : "_") : name;
}

export const plainNames: Rule = {
  id: "plain-names",
  title: "Names without their prefixes",
  changesCode: true,
  propose(evidence) {
    const { wrong, confused } = confusedIn(evidence);
    const renames = renamesOf(confused, evidence.tools, plainName);
    const names = listed(renames.map(({ name }) => code(name)));
    return asProposal(`Shorten ${plural(renames.length, "name")}, to ${names}`, renames, wrong);
  },
};

/** By name, the verb that it starts with. Beside `get_order`, the first word of `refund_order` is one too. */
function leadingVerbs(tools: ToolSpec[]): Map<string, string> {
  const parts = tools.map(({ name }) => {
    const [first = "", ...rest] = wordsOf(name);
    return { name, first, object: rest.map(stemOf).join(" ") };
  });
  const known = parts.filter(({ first, object }) => object && isAction(stemOf(first)));
  const objects = new Set(known.map(({ object }) => object));
  const withVerb = parts.filter(({ object }) => objects.has(object));
  return new Map(withVerb.map(({ name, first }) => [name, first]));
}

/**
 * A model writes a name word by word. A verb that several names start with has the chances of all
 * of them, and so wins against a tool that is likelier than any one. The new names and the questions
 * that point to them are one change, since each gains little without the other.
 */
export const verbsLast: Rule = {
  id: "verbs-last",
  title: "Names with the verb last, and example questions",
  isCrossValidated: true,
  changesCode: true,
  propose(evidence) {
    const { tools } = evidence;
    const { wrong, confused } = confusedIn(evidence);
    const verbs = leadingVerbs(tools);
    const verbById = new Map(tools.map(({ id, name }) => [id, verbs.get(name)]));
    const drawsCalls = wrong.some((each) => {
      const verb = each.kind === "confused" && verbById.get(each.calledId);
      const isShared = [...verbs.values()].filter((other) => other === verb).length > 1;
      return isShared && verb !== verbById.get(each.toolId);
    });
    function withVerbLast(name: string): string {
      const [verb, convention] = [verbs.get(name), conventionOf(name)];
      return verb && convention ? formatName([...wordsOf(name).slice(1), verb], convention) : name;
    }
    const taught = toolsToTeach(tools, confused);
    const renames = drawsCalls ? renamesOf(taught, tools, withVerbLast) : [];
    const [first] = renames;
    if (!first) return [];
    const examples = taught.flatMap((tool) => {
      const { name } = renames.find(({ toolId }) => toolId === tool.id) ?? tool;
      return withQuestions(tool, evidence, ` -> ${name}`);
    });
    const title = `Put the verb last in ${plural(renames.length, "name")}, as in ${code(first.name)}, and add example questions`;
    return asProposal(title, [...renames, ...examples], wrong);
  },
};
