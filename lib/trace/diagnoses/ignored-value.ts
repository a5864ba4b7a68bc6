import type { ToolSpec } from "@/lib/domain/tool";
import { type Parameter, parametersOf } from "@/lib/schema/parameters";
import { choicesOf } from "@/lib/schema/walk";
import { isStopWord, NUMBER_WORDS, stemOf, wordsOf } from "@/lib/similarity/words";
import { asText, isObject, stringifyJson } from "@/lib/utils/json";
import { code } from "@/lib/utils/phrases";
import type { CallRow } from "../timeline/rows";
import { squeezed, valuesIn } from "./argument-values";
import { grouped, nameOf, succeeded } from "./call-facts";
import type { DiagnosisFinding, QuietCheck } from "./diagnosis";

/** As a choice, these are too often ordinary words of a question. */
const COMMON_WORDS = new Set("none true false yes default auto general new best total".split(" "));
const NEGATION = new Set("not no t except without instead rather than from never non".split(" "));
const PERIODS = "week|month|quarter|year";
const MONTHS =
  "January|February|March|April|May|June|July|August|September|October|November|December";
/** A month in lower case needs an ordinal before it, or "3 may fail" would be a date. */
const DAY_FIRST = String.raw`\d\d?(?:st|nd|rd|th) (?:of )?(?:this )?(?:${MONTHS}|${MONTHS.toLowerCase()})|\d\d? (?:${MONTHS})`;
const TIME_WORDS = `date|day|time|period|range|since|until|when|timeframe|interval|start|end|${PERIODS}`;

/** Values that show by their form, with the words by which a parameter's name shows that it takes one. */
const KINDS = [
  {
    value: new RegExp(
      String.raw`\b(?:\d{4}-\d\d-\d\d|(?:${MONTHS}) \d{1,4}(?:st|nd|rd|th)?|${DAY_FIRST}|(?:[Tt]his|[Ll]ast|[Nn]ext|past) (?:\d+ )?(?:day|${PERIODS})s?|[Yy]esterday|[Tt]omorrow|Q[1-4])\b`,
    ),
    name: new RegExp(`^(?:${TIME_WORDS})s?$`),
  },
  { value: /\b[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+/, name: /^e?mails?$/ },
];
/** "order A-1042", "ticket #17": the word before it says which parameter takes it. */
const LABELLED_ID = /\b([a-z]{3,30})(?: id| number)?:? ((?:#|[a-z]{1,5}[-_])\d{2,20})\b/gi;
const LIMIT =
  /\b(?:top|first|last|latest) (\d{1,3})\b(?! (?:min|hour|day|week|month|quarter|year))/i;
const LIMIT_NAME = /^(?:limit|count|top|max|n|k|size|num|number)$/;
/** "three hotel rooms", "2 adults": a number above one, and the words that may say what it counts. */
const COUNT = new RegExp(
  String.raw`(?<!\S)([2-9]|[1-9]\d|${NUMBER_WORDS.slice(2).join("|")}) (?=((?:[a-z-]+ )?(?:[a-z]+s|people))\b)`,
  "gi",
);
const COUNT_NAME = /^(?:count|num|number|n|quantity)$/;
const PEOPLE = /\b(?:people|persons?|adults?|passengers?|guests?|travell?ers?|tickets?|seats?)\b/i;

/** What the question and the turn's calls to one tool show. */
type Asked = {
  question: string;
  tool: ToolSpec;
  calls: CallRow[];
  /** The arguments of every call in the turn. */
  carried: string[];
};
type Ignored = { value: string; parameter?: Parameter };

/** "quarterly" names the choice `quarter`, and "weekly" is named by "week". */
const rootsOf = (text: string): string[] =>
  wordsOf(text).map((word) => stemOf(word === "daily" ? "day" : word.replace(/(?<=.{4})ly$/, "")));

function mentions(text: string, choice: string): boolean {
  return ` ${rootsOf(text).join(" ")} `.includes(` ${rootsOf(choice).join(" ")} `);
}

function isAskedFor(question: string, choice: string): boolean {
  const words = wordsOf(choice);
  if (words.every((word) => word.length < 3 || isStopWord(word) || COMMON_WORDS.has(word)))
    return false;
  if (!mentions(question, choice)) return false;
  const at = rootsOf(question).indexOf(rootsOf(choice)[0] ?? "");
  return !wordsOf(question)
    .slice(Math.max(0, at - 3), at)
    .some((word) => NEGATION.has(word));
}

function isLeftOut({ calls }: Asked, { path: [name = ""] }: Parameter): boolean {
  return calls.every(({ start }) => !isObject(start.arguments) || start.arguments[name] == null);
}

/** Many schemas give the default only in words: "Defaults to 'month'", "'month' (default)". */
function defaultOf({ schema, description }: Parameter): string {
  if (schema.default !== undefined) return asText(schema.default);
  return description.match(/\S+ \(default\)|\bdefault[^.]{0,60}/i)?.[0] ?? "";
}

function topParameters({ tool }: Asked): Parameter[] {
  return parametersOf(tool.inputSchema).filter(({ path }) => path.length === 1);
}

/** The question names exactly one of a parameter's choices, and the tool used another. */
function ignoredChoice(asked: Asked): Ignored | undefined {
  const { question, tool, carried } = asked;
  for (const parameter of topParameters(asked)) {
    const { schema } = parameter;
    const choices = choicesOf(isObject(schema.items) ? schema.items : schema) ?? [];
    const named = choices.filter((one) => typeof one === "string" && isAskedFor(question, one));
    const [value] = named.map(asText);
    if (value === undefined || named.length > 1) continue;
    const isDefault = isLeftOut(asked, parameter) && mentions(defaultOf(parameter), value);
    const others = [tool.name, ...parameter.path, ...carried];
    if (!isDefault && !others.some((text) => mentions(text, value))) return { value, parameter };
  }
}

/** The first parameter whose name fits, if every such parameter was left out. */
function unusedParameter(asked: Asked, fits: (word: string) => boolean): Parameter | undefined {
  const fitting = topParameters(asked).filter(
    ({ path, type }) => type !== "boolean" && wordsOf(path.join(" ")).some(fits),
  );
  return fitting.every((parameter) => isLeftOut(asked, parameter)) ? fitting[0] : undefined;
}

function ignoredLiteral(asked: Asked): Ignored | undefined {
  const { question, carried } = asked;
  const literals = [
    ...KINDS.map(({ value, name }) => ({ value: question.match(value)?.[0], name })),
    { value: question.match(LIMIT)?.[1], name: LIMIT_NAME },
    ...[...question.matchAll(LABELLED_ID)].map(([, label = "", value]) => ({
      value,
      name: new RegExp(`^${label.toLowerCase()}$`),
    })),
  ];
  for (const { value, name } of literals) {
    const parameter = value && unusedParameter(asked, (word) => name.test(word));
    if (!value || !parameter) continue;
    const defaultText = defaultOf(parameter);
    const isCarried = [...carried, defaultText].some(
      (text) =>
        squeezed(text).includes(squeezed(value)) ||
        (wordsOf(text).length > 0 && mentions(value, text)),
    );
    if (!isCarried) return { value, parameter };
  }
}

/** The question counts things, and the parameter that counts the same things was left out. */
function ignoredCount(asked: Asked): Ignored | undefined {
  for (const [, count = "", things = ""] of asked.question.matchAll(COUNT)) {
    const digits = `${Number(count) || NUMBER_WORDS.indexOf(count.toLowerCase())}`;
    const parameter = topParameters(asked).find((each) => {
      const words = wordsOf(each.path.join(" "));
      const name = words.join(" ");
      const isSame =
        mentions(name, wordsOf(things).at(-1) ?? "") || (PEOPLE.test(things) && PEOPLE.test(name));
      const isCount =
        /^(?:integer|number)\b/.test(each.type) || words.some((word) => COUNT_NAME.test(word));
      return isSame && isCount && isLeftOut(asked, each);
    });
    if (parameter && !asked.carried.includes(digits) && !mentions(defaultOf(parameter), digits)) {
      return { value: `${count} ${things}`, parameter };
    }
  }
}

/** The tool has no parameter for the period, and its result says that it is for another. */
function ignoredPeriod({ question, calls, carried }: Asked): Ignored | undefined {
  const [value, unit] = question.match(new RegExp(`\\b(?:this|last) (${PERIODS})\\b`, "i")) ?? [];
  const results = calls.map(({ end }) => stringifyJson(end?.result)).join();
  const isForAnother = new RegExp(`"(?:${PERIODS})"[,}]`).test(results);
  if (!value || !unit || !isForAnother || carried.length > 0) return undefined;
  return results.toLowerCase().includes(unit.toLowerCase()) ? undefined : { value };
}

/** A result that has the value in it covers what was asked, whatever the call said. */
function isInResult({ calls }: Asked, { value }: Ignored): boolean {
  const said = ({ end }: CallRow): string[] => valuesIn(end?.result).map(({ text }) => text);
  return (
    !/^\d+$/.test(value) && calls.flatMap(said).some((text) => squeezed(text) === squeezed(value))
  );
}

function findingOf(row: CallRow, asked: Asked, { value, parameter }: Ignored): DiagnosisFinding {
  const name = parameter && code(parameter.path.join("."));
  const fallback = parameter?.schema.default;
  const how = !parameter
    ? "has no argument for it, and answered for another period"
    : !isLeftOut(asked, parameter)
      ? `was called with another ${name}`
      : `was called without ${name}${fallback == null ? "" : `, which then is ${code(asText(fallback))}`}`;
  return {
    row,
    message: `The question says “${value}”, but ${nameOf(row)} ${how}.`,
    advice: parameter
      ? "Check that the answer is about what was asked. Describe the parameter, or make it required."
      : "Check that the answer is about what was asked. Say in the description which period the tool covers.",
    heuristic: true,
    toolId: row.start.toolId,
  };
}

/** A longer text is a document, in which any word may occur. */
const LONGEST_QUESTION = 1_000;

export const ignoredValue: QuietCheck = {
  kind: "ignored-value",
  title: "Value left out",
  find({ question, calls, toolOf }) {
    if (!question || question.length > LONGEST_QUESTION) return [];
    const carried = calls.flatMap(({ start }) => valuesIn(start.arguments).map(({ text }) => text));
    return grouped(calls.filter(succeeded), ({ start }) => start.name).flatMap((own) => {
      const [row] = own;
      const tool = row && toolOf(row);
      if (!row || !tool) return [];
      const asked = { question, tool, calls: own, carried };
      const ignored =
        ignoredChoice(asked) ??
        ignoredLiteral(asked) ??
        ignoredCount(asked) ??
        ignoredPeriod(asked);
      return ignored && !isInResult(asked, ignored) ? findingOf(row, asked, ignored) : [];
    });
  },
};
