import type { Json } from "@/lib/domain/json";
import { FENCED_BLOCK } from "@/lib/domain/pasted-text";
import { keywordsOf, wordsOf } from "@/lib/similarity/words";
import { isObject, parseJson } from "@/lib/utils/json";

type Rewrite = { text: string } | { problem: string };

/** Some hosts refuse a longer description. */
const LONGEST = 1_024;
const FEWEST_WORDS = 3;
/** A shorter question could appear in a description by chance. */
const SHORTEST_COPY = 6;
const SENTENCE_END = /(?<=[.!?])\s+|(?<=[。！？])/;
const PREAMBLE =
  /^(?:sure|certainly|okay|of course)\b[^.!:\n]*[.!:]\s*|^here(?:['’]s| is)\b[^:\n]*:\s*/i;
const LABEL =
  /^(?:(?:new|improved|revised|rewritten|updated|tool) )*description(?: (?:of|for) \S+?)?:\s*/i;
const SIGNATURE = /^(?:\(.*?\))?: (.*)/;
/** Small models sometimes repeat the instructions. */
const ECHO = /\b(?:picks tools|is confused with|was missed|these questions|better description)\b/i;
const NOT_A_DESCRIPTION =
  /^(?:I['’ ]|sorry\b|as an ai\b)|^[[{<]|\b(?:function|def|const) \w+ ?[(=]/i;

/** In `{"description": ...}`, `{"NAME": ...}`, or a list of either. */
function descriptionIn(value: Json, name: string): string | undefined {
  if (typeof value !== "object" || value === null) return undefined;
  if (isObject(value)) {
    const owner = value.name ?? value.tool;
    if (typeof owner === "string" && owner !== name) return undefined;
    const own = [value[name], value.description].find((each) => typeof each === "string");
    if (own) return own;
  }
  return Object.values(value)
    .map((inner) => descriptionIn(inner, name))
    .find(Boolean);
}

/** The description, without what models wrap it in. */
function unwrapped(reply: string, name: string): string {
  const fenced = [...reply.matchAll(FENCED_BLOCK)][0]?.[1] ?? reply;
  const json = parseJson(fenced.slice(fenced.search(/[[{]/), fenced.search(/[\]}][^\]}]*$/) + 1));
  const text = ((json && descriptionIn(json, name)) || fenced).replaceAll("**", "").trim();
  const body = text.replace(PREAMBLE, "").replace(PREAMBLE, "").replace(LABEL, "");
  const [paragraph = ""] = body.split(/\n\s*\n/);
  const line = paragraph.replace(/[\s\p{Cc}]+/gu, " ").trim();
  // Some repeat the line that they were shown: the name, the parameters and a colon.
  const unnamed = line.startsWith(name) ? line.slice(name.length).match(SIGNATURE)?.[1] : undefined;
  return (unnamed ?? line).replace(/^["“`]([^"“”`]*)["”`]\.?$/, "$1");
}

/** What can be used of a model's reply. Sentences that repeat, or that copy the request or a question `shown` in it, are dropped. */
export function readRewrite(reply: string, name: string, shown: string[]): Rewrite {
  const whole = unwrapped(reply, name);
  if (whole === "") return { problem: "the rewriter's reply was empty" };
  const questions = shown.map(wordsOf).filter((words) => words.length >= SHORTEST_COPY);
  const copies = (sentence: string): boolean =>
    questions.some((words) => wordsOf(sentence).join(" ").includes(words.join(" ")));

  let text = "";
  for (const sentence of new Set(whole.split(SENTENCE_END))) {
    const isCutOff = text !== "" && !/[.!?。！？]["”)`]?$/.test(sentence);
    if (text.length + sentence.length >= LONGEST || isCutOff) break;
    if (!copies(sentence) && !ECHO.test(sentence)) text = `${text} ${sentence}`.trim();
  }
  if (NOT_A_DESCRIPTION.test(whole) || new Set(keywordsOf(text)).size < FEWEST_WORDS) {
    return { problem: `the rewriter's reply was no description ("${whole.slice(0, 60)}")` };
  }
  return { text };
}
