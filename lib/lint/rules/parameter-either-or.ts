import { shapesOf } from "@/lib/schema/shapes";
import { wordsOf } from "@/lib/similarity/words";
import { code, listed } from "@/lib/utils/phrases";
import { addToDescriptions } from "../add-to-descriptions";
import { hasName, sentencesOf } from "../mentions";
import { type LintParameter, lintParametersOf } from "../parameter-text";
import { eachTool, type LintRule } from "../rule";

const NEEDS_ONE =
  /\b(?:(?:provide|pass|specify|give|supply|needs?|requires?|takes?)\b[^.]{0,20}\b(?:either|one of)|(?:at least|exactly) one of|either\b.{1,80}\b(?:must|should|is required|required|needed)|required (?:unless|if\b.{1,60}\bnot (?:provided|given|set|specified))|(?:must|please) (?:provide|pass|specify)\b.{1,60}\bor)\b|^\W*provide\b.{1,60}\bor\b/i;
const MAX_SENTENCE_LENGTH = 300;
const MAX_OTHER_FIELDS = 2;

export const parameterEitherOr: LintRule = {
  id: "parameter-either-or",
  harm: "bad-arguments",
  why: "A call with none of them passes validation, and fails only in the handler.",
  howToFix:
    "Take one required parameter that holds either, or make two tools. Providers refuse `anyOf` at a schema's root.",
  check: eachTool((tool) => {
    const root = tool.inputSchema;
    const fields = lintParametersOf(tool).filter(({ path }) => path.length === 1);
    const optional = fields.filter(
      ({ required, schema }) => !required && (schema.default ?? null) === null,
    );
    const isChecked = shapesOf(root, root).length > 1 || root.minProperties !== undefined;
    if (optional.length < 2 || isChecked) return undefined;

    const described = [
      ...sentencesOf(tool.description).map((sentence) => alternativesIn(sentence, optional)),
      ...optional.flatMap((own) =>
        sentencesOf(own.text).map((sentence) => alternativesIn(sentence, optional, own)),
      ),
    ].find(Boolean);
    const replied = tool.definition?.replies
      .map(({ text }) => alternativesIn(text, optional))
      .find(Boolean);
    const names = described ?? replied;
    if (!names) return undefined;
    const either = listed(names.map(code), "or");
    const texts = [tool.description, ...fields.map(({ text }) => text)].join("\n");
    if (!described && !names.some((name) => hasName(texts, name))) {
      const edits = addToDescriptions(tool, [{ path: [], sentence: `Needs ${either}` }]);
      return {
        severity: "warning",
        subjects: names,
        message: `${code(tool.name)} needs ${either}, and only its handler says so.`,
        fix: { label: "Say so in the description", edits },
      };
    }
    // With nothing required, `{}` looks like a whole call.
    const takesNothing = !fields.some(({ required }) => required);
    const isValidated = tool.refinements?.some(({ path }) => path.length === 0);
    // Among many other fields, the choice cannot become one parameter or two tools.
    const isMainInput = optional.length - names.length <= MAX_OTHER_FIELDS;
    return {
      severity: described && takesNothing && isMainInput && !isValidated ? "warning" : "note",
      subjects: names,
      message: `${code(tool.name)} needs ${either}, but its schema accepts ${takesNothing ? "`{}`" : "a call with neither"}.`,
    };
  }),
};

/** The parameters of which a sentence asks for one. `own` is the parameter that it describes. */
function alternativesIn(
  sentence: string,
  optional: LintParameter[],
  own?: LintParameter,
): string[] | undefined {
  if (sentence.length > MAX_SENTENCE_LENGTH || !NEEDS_ONE.test(sentence)) return undefined;
  const prose = wordsOf(sentence).join(" ");
  const firstChoice = prose.split(" or ", 2).join(" or ");
  const named = optional.filter(
    (one) =>
      one === own || hasName(sentence, one.name) || hasName(prose, wordsOf(one.name).join(" ")),
  );
  // "Give `url` or `id`, and `code` with its `language`" names more fields than it offers a choice of.
  const isChoice = ({ name }: LintParameter): boolean =>
    [`${wordsOf(name).join(" ")} or`, `or ${wordsOf(name).join(" ")}`].some((words) =>
      hasName(firstChoice, words),
    );
  const chosen = named.length > 3 && !/\bone of\b/.test(prose) ? named.filter(isChoice) : named;
  if (chosen.length >= 2) return chosen.map(({ name }) => name);
  // "Either coordinates or a city" names one of them in other words.
  const isAboutAll = !own && named.length === 1 && optional.length <= 3 && /\bor\b/.test(prose);
  return isAboutAll ? optional.map(({ name }) => name) : undefined;
}
