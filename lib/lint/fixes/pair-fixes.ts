import type { Edit } from "@/lib/domain/edit";
import type { FindingFix } from "@/lib/domain/finding";
import type { ToolSpec } from "@/lib/domain/tool";
import { parametersOf } from "@/lib/schema/parameters";
import { keywordsOf, stemOf, stemsOf, wordsOf } from "@/lib/similarity/words";
import { addToDescriptions } from "../add-to-descriptions";
import { canonicalWord, isReadVerb, isVerb } from "../canonical-words";
import { conventionOf, formatName } from "../conventions";
import { crossReferenced } from "../mentions";
import { PADDING, singular, wordSet } from "../vocabulary";
import { mergeFix } from "./merge";

/** One tool of a pair, with what only it has. */
type Side = {
  tool: ToolSpec;
  words: string[];
  /** The first sentence of its description. */
  summary: string;
  /** A word of its summary, and the words of a parameter's name, that the other tool lacks. */
  ownWord?: string;
  ownParameter?: string[];
};

const MAX_NAME_LENGTH = 64;
const MAX_SUMMARY_LENGTH = 120;
const SAYS_NOTHING = wordSet(`
  given specific specified particular single one multiple return allow based existing current
  limit offset page cursor
`);

function summaryOf({ description }: ToolSpec): string {
  const [first = ""] = description.trim().split(/[.!?](?:\s|$)|[\n。]/, 1);
  return first.length > MAX_SUMMARY_LENGTH ? "" : first.trim();
}

function sideOf(tool: ToolSpec, other: ToolSpec): Side {
  const summary = summaryOf(tool);
  const shared = new Set(stemsOf(`${tool.name} ${other.name} ${other.description}`));
  const isTelling = (word: string): boolean =>
    /^[a-z]{3,}$/.test(word) &&
    !shared.has(stemOf(word)) &&
    ![isVerb(singular(word)), PADDING.has(singular(word)), SAYS_NOTHING.has(singular(word))].some(
      Boolean,
    );
  const theirs = new Set(parametersOf(other.inputSchema).map(({ path }) => path[0]));
  const ownParameter = parametersOf(tool.inputSchema)
    .filter(({ path, required }) => path.length === 1 && required && !theirs.has(path[0]))
    .map(({ path }) => wordsOf(path.join()))
    .find((words) => words.length > 0 && !words.some((word) => SAYS_NOTHING.has(word)));
  // The first word of a description is its verb, known to us or not.
  const ownWord = keywordsOf(summary.replace(/^\S+/, "")).find(isTelling);
  return { tool, words: wordsOf(tool.name), summary, ownWord, ownParameter };
}

const sameWords = (a: string[], b: string[]): boolean =>
  a.map(singular).map(canonicalWord).sort().join() ===
  b.map(singular).map(canonicalWord).sort().join();

/** "To list the orders" or "For a given `team`": the questions that are this side's. */
function occasionOf(side: Side, other: Side): string | undefined {
  const [first = "", ...rest] = side.summary.split(" ");
  const verb = singular(first.toLowerCase());
  const asSummary = isVerb(verb) ? `To ${[verb, ...rest].join(" ")}` : `For "${side.summary}"`;
  if (side.ownWord) return asSummary;
  if (side.ownParameter) return `When the request gives the ${side.ownParameter.join(" ")}`;
  if (side.summary && side.summary !== other.summary) return asSummary;
  if (!sameWords(side.words, other.words)) return `For "${side.words.join(" ")}"`;
  return undefined;
}

function crossReference(a: Side, b: Side): FindingFix[] {
  if (crossReferenced([a.tool, b.tool])) return [];
  const pointTo = (from: Side, to: Side): Edit[] => {
    const occasion = occasionOf(to, from);
    const sentence = `${occasion}, use \`${to.tool.name}\` instead`;
    return occasion ? addToDescriptions(from.tool, [{ path: [], sentence }]) : [];
  };
  const edits = [...pointTo(a, b), ...pointTo(b, a)];
  return edits.length > 0 ? [{ label: "Say when to use which", edits }] : [];
}

/** The name's words with the difference in them, if the tool's text shows one. */
function clearerWords({ words, ownWord, ownParameter }: Side, other: Side): string[] | undefined {
  const [verb = "", last = ""] = [words[0], words.at(-1)];
  if (canonicalWord(verb) === "get" && other.words.at(-1) === singular(last))
    if (last !== singular(last)) return ["list", ...words.slice(1)];
  const bare = words.filter((word) => !PADDING.has(word) || other.words.includes(word));
  if (ownParameter) {
    const added = ownParameter.filter((word) => !bare.includes(word));
    if (added.length > 0) return [...bare, words.some(isReadVerb) ? "by" : "for", ...added];
  }
  if (!ownWord) return undefined;
  return words.some(isReadVerb) || !words.some(isVerb)
    ? [...bare, ownWord]
    : [...bare, "for", ownWord];
}

function rename(a: Side, b: Side, taken: Set<string>): FindingFix[] {
  const convention = conventionOf(a.tool.name) ?? conventionOf(b.tool.name) ?? "snake_case";
  const renames = [
    { tool: a.tool, words: clearerWords(a, b) },
    { tool: b.tool, words: clearerWords(b, a) },
  ]
    .map(({ tool, words = [] }) => ({ toolId: tool.id, name: formatName(words, convention) }))
    .filter(({ name }) => name && name.length <= MAX_NAME_LENGTH && !taken.has(name))
    .filter(({ name }, at, all) => at === 0 || name !== all[0]?.name);
  if (renames.length === 0) return [];
  const label = `Rename to ${renames.map(({ name }) => name).join(" and ")}`;
  return [{ label, edits: renames.map((one) => ({ kind: "rename", ...one })) }];
}

function keepOnly(kept: Side, dropped: Side): FindingFix {
  const edits: Edit[] = [{ kind: "disable", toolId: dropped.tool.id }];
  return { label: `Keep only ${kept.tool.name}`, edits };
}

function merge(a: Side, b: Side, taken: Set<string>): FindingFix[] {
  const [x, y] = [a.tool, b.tool];
  const runAlike =
    x.settings?.effect === y.settings?.effect &&
    x.settings?.needsApproval === y.settings?.needsApproval;
  if (x.merged || y.merged || !runAlike) return [];
  const shared = a.words.filter((word) => b.words.map(singular).includes(singular(word)));
  const branchOf = ({ tool, words, ownWord, ownParameter }: Side) => {
    const own = words.filter((word) => !shared.includes(word) && !isVerb(word));
    return { tool, value: own.length > 0 ? own : (ownParameter ?? [ownWord ?? tool.name]) };
  };
  const branches = [branchOf(a), branchOf(b)];
  if (branches[0]?.value.join("_") === branches[1]?.value.join("_")) return [];
  const { label, edits } = mergeFix(branches, shared.some(isVerb) ? shared : a.words, taken);
  return [{ label, edits }];
}

/**
 * The ways to keep a model from mixing up two tools, the one that changes least first. `taken` has the
 * ids and names of all tools. A fix that would have to invent the difference is left out.
 */
export function pairFixes(first: ToolSpec, second: ToolSpec, taken: Set<string>): FindingFix[] {
  const [a, b] = [sideOf(first, second), sideOf(second, first)];
  return [
    ...crossReference(a, b),
    ...rename(a, b, taken),
    ...merge(a, b, taken),
    keepOnly(a, b),
    keepOnly(b, a),
  ];
}

export function takenNames(tools: ToolSpec[]): Set<string> {
  return new Set(tools.flatMap(({ id, name }) => [id, name]));
}
