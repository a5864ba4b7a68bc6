import { distance } from "fastest-levenshtein";
import { Case } from "@/lib/domain/case";
import type { Json, JsonObject } from "@/lib/domain/json";
import { InputError } from "@/lib/utils/errors";
import { asText } from "@/lib/utils/json";

/**
 * A file may also give `arguments` beside `expect`, and all of a case's `turns` as one list. A case's
 * own `tools` are read separately.
 */
const FIELDS = [
  ...Case.omit({ tools: true }).keyof().options,
  ...(["arguments", "turns"] as const),
];
type Field = (typeof FIELDS)[number];
export type CaseFields = Partial<Record<Field, Json>>;

/** Names that files may use besides the field's own, in any letter case and with any separators. */
const ALIASES: Partial<Record<Field, string[]>> = {
  prompt: ["question", "query", "input"],
  history: ["messages", "conversation"],
  expect: ["expected", "tool", "tools", "expectedtool", "expectedtools", "shouldcall"],
  arguments: ["args", "expectedarguments"],
  ordered: ["inthisorder"],
  allowed: ["maycallontheway"],
  forbidden: ["mustnotcall"],
  answer: ["theanswermustcontain"],
  rubric: ["llmrubric", "rubricfortheanswer"],
  labelledBy: ["labeledby"],
  group: ["paraphrasegroup"],
};

export const namesOfField = (field: Field): string[] => [
  field.toLowerCase(),
  ...(ALIASES[field] ?? []),
];

const BY_NAME = new Map(
  FIELDS.flatMap((field) => namesOfField(field).map((name) => [name, field])),
);

/** Names that can only be meant as one of our fields. Ignoring one would weaken the case. */
const MEANT_AS = new Map<string, Field>([
  ["forbid", "forbidden"],
  ["forbiddentools", "forbidden"],
  ["allow", "allowed"],
  ["allowedtools", "allowed"],
  ["expectedargs", "arguments"],
  ["expectedcalls", "expect"],
  ["expectedtoolcalls", "expect"],
]);

/** What other test tools use to set up or to judge a case, when it holds a list or an object. */
const UNSUPPORTED =
  /^(mock(s|ed|results?|responses?)?|stubs?|fixtures?|(tool)?results|faults?|assert(s|ions?)?)$/;

const plain = (name: string): string => name.replace(/[\s_-]/g, "").toLowerCase();

export function fieldNamed(name: string): Field | undefined {
  return BY_NAME.get(plain(name));
}

const holdsData = (value: Json | undefined): boolean =>
  /^\s*[[{]\s*[^\s\]}]/.test(asText(value ?? ""));

/** Tables often have columns of these names with notes, such as "passed" or a count, which are not our fields. */
const ALSO_NOTES: (Field | undefined)[] = ["results", "turns", "followUps"];

function fieldIn(row: JsonObject, name: string): Field | undefined {
  const field = fieldNamed(name);
  return ALSO_NOTES.includes(field) && !holdsData(row[name]) ? undefined : field;
}

export function fieldsOf(row: JsonObject): CaseFields {
  const fields: CaseFields = {};
  for (const [name, value] of Object.entries(row)) {
    const field = fieldIn(row, name);
    if (field && value !== null) fields[field] ??= value;
  }
  return fields;
}

const sortedLetters = (name: string): string => [...name].sort().join("");

/**
 * Detects a typo: one wrong letter, or two swapped letters. Short names are skipped, because they
 * resemble too many other words.
 */
function isTypoOf(field: string, name: string): boolean {
  const edits = field.length > 5 ? distance(field, name) : Infinity;
  return edits === 1 || (edits === 2 && sortedLetters(field) === sortedLetters(name));
}

/**
 * Refuses an unknown field if its author probably expects it to have an effect. Other unknown
 * fields only get a warning.
 */
export function checkIgnorable(name: string, value: Json | undefined): void {
  const given = plain(name);
  // A column named "Result" is more often a note than a typo.
  const meant = MEANT_AS.get(given) ?? FIELDS.find((field) => isTypoOf(plain(field), given));
  if (meant && !(ALSO_NOTES.includes(meant) && (meant === "results" || !holdsData(value))))
    throw new InputError(`There is no field "${name}". Did you mean "${meant}"?`);
  if (UNSUPPORTED.test(given) && holdsData(value)) {
    throw new InputError(
      `There is no field "${name}", and the result would be wrong if it were ignored. To give a tool its result, write "results": {"TOOL": VALUE}. Otherwise remove it, or rename it if it is only a note.`,
    );
  }
}

/** The names that `fieldsOf` does not read: unknown ones, and a second name for the same field. */
export function unreadNames(row: JsonObject): string[] {
  const read = new Set<Field>();
  return Object.keys(row).filter((name) => {
    if (row[name] === null) return false;
    const field = fieldIn(row, name);
    return !field || read.size === read.add(field).size;
  });
}
