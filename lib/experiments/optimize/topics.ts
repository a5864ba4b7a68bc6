import nlp from "compromise/two";
import { withoutMessages } from "@/lib/models/matcher/mentions";
import { isGeneralAction } from "@/lib/similarity/synonyms";
import { isStopWord, keywordsOf, stemOf, stemsOf } from "@/lib/similarity/words";

/** Something that a question asks about ("churn rate"), or asks to have done ("upgrade"). */
export type QuestionTopic = { kind: "subject" | "action"; text: string; stems: string[] };

type Term = { text: string; normal: string; post: string; tags: string[] };

const LONGEST_QUESTION = 1_000;
const LONGEST_SUBJECT = 3;
/** Words of these kinds belong to one question, and have no place in a description. */
const PARTICULAR =
  "ProperNoun Pronoun Value Email Url Possessive Hyphenated Date Particle Comparative Superlative".split(
    " ",
  );
const FILLER = new Set(
  stemsOf(
    `able anyone ask best other potential assist assistance bad come current different everything far go good got great
    help idea interested kind latest look lot many need new next one people possible pull put right
    someone specific sure take thing think try type various want way well wonder`,
  ),
);
/** The words before these verbs name who is asking, not the topic: "The board wants ...". */
const ASKING = /^(?:ask|want|need)(?:s|ed|ing)?$/;
const REQUEST =
  /(?:(?:want|need|like|how|us|me) to|(?:can|could|would|will|do) (?:you|i)|you (?:can|could)|help me|please)$/;
const DETERMINER = /^(?:the|an?|my|our|their|these|this|which)$/;

function has({ tags }: Term, ...wanted: string[]): boolean {
  return tags.some((tag) => wanted.includes(tag));
}

function isPlain(term: Term, at: number, terms: Term[]): boolean {
  const isCapitalised = (each?: Term): boolean => /^\p{Lu}\p{Ll}/u.test(each?.text ?? "");
  // A sentence's first word has a capital anyway, but a noun there may open a name.
  const isName = at > 0 ? isCapitalised(term) : has(term, "Noun") && isCapitalised(terms[1]);
  return (
    /^\p{L}{2,}$/u.test(term.text) &&
    !isName &&
    !isStopWord(term.normal) &&
    !FILLER.has(stemOf(term.normal)) &&
    !has(term, ...PARTICULAR)
  );
}

/** A run of adjectives and nouns, as a description can use it. A singular keeps its article. */
function phraseOf(run: Term[], terms: Term[]): string[] {
  const nouns = run.slice(0, run.findLastIndex((term) => has(term, "Noun")) + 1);
  const head = nouns.at(-1);
  if (!head) return [];
  const end = terms.indexOf(head);
  // A lone word that opens a sentence is too often a verb that the tagger missed.
  if (end === 0 || terms.slice(end + 1, end + 3).some(({ normal }) => ASKING.test(normal)))
    return [];
  const words = nouns
    .slice(-LONGEST_SUBJECT)
    .map((term) => (has(term, "Acronym") ? term.text : term.normal));
  const before = terms[end - words.length]?.normal ?? "";
  const article = /^an?$/.test(before)
    ? before
    : DETERMINER.test(before) && !has(head, "Plural") && "the";
  return [[article, ...words].filter(Boolean).join(" ")];
}

function nounPhrases(terms: Term[], verbs: Term[]): string[] {
  const runs: Term[][] = [[]];
  for (const [at, term] of terms.entries()) {
    const belongs =
      isPlain(term, at, terms) && has(term, "Noun", "Adjective") && !verbs.includes(term);
    if (belongs) runs.at(-1)?.push(term);
    if (!belongs || term.post.trim() !== "" || has(term, "Plural")) runs.push([]);
  }
  return runs.flatMap((run) => phraseOf(run, terms));
}

function isAction(term: Term, at: number, terms: Term[]): boolean {
  // The tagger takes some opening verbs for nouns, but no noun stands before "the".
  if (at === 0) return has(term, "Infinitive") || DETERMINER.test(terms[1]?.normal ?? "");
  const before = terms.slice(Math.max(0, at - 2), at).map(({ normal }) => normal);
  return has(term, "Infinitive") && (has(term, "Imperative") || REQUEST.test(before.join(" ")));
}

function topicsIn(terms: Term[]): Omit<QuestionTopic, "stems">[] {
  const actions = terms.filter((term, at) => isPlain(term, at, terms) && isAction(term, at, terms));
  return [
    ...actions
      .filter(({ normal }) => !isGeneralAction(stemOf(normal)))
      .map(({ normal }) => ({ kind: "action" as const, text: normal })),
    ...nounPhrases(terms, actions).map((text) => ({ kind: "subject" as const, text })),
  ];
}

/** Names, numbers, dates, quotations and the body of a message are left out. */
export function topicsOf(question: string): QuestionTopic[] {
  const request = withoutMessages(question.slice(0, LONGEST_QUESTION)).replace(/\0+/g, ", ");
  const sentences: { terms: Term[] }[] = nlp(request).json();
  return sentences
    .flatMap(({ terms }) => topicsIn(terms))
    .map((topic) => ({ ...topic, stems: keywordsOf(topic.text).map(stemOf) }));
}
