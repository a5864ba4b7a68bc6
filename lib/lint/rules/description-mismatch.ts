import type { Json } from "@/lib/domain/json";
import { choicesOf, typesOf } from "@/lib/schema/walk";
import { asText } from "@/lib/utils/json";
import { code } from "@/lib/utils/phrases";
import { type Constraint, constrainFix } from "../fixes/constrain";
import { type LintParameter, lintParametersOf } from "../parameter-text";
import { choicesIn } from "../prose-choices";
import { eachTool, type LintRule, type Symptom } from "../rule";

/** What the text says, what the schema says instead, and the constraint that would follow the text. */
type Mismatch = { text: string; schema: string; constraint?: Constraint };

const OPTIONAL =
  /^\W*optional\b(?! (?:for|if|when|unless)\b)|[(,] ?optional\)|\. optional\.?$|\bif (?:omitted|not (?:provided|specified|given|set))\b/i;
const REQUIRED = /^\W*required ?[.:)\]]|\((?:\w+, )?required\)|\. required\.?$/i;
const DEFAULT =
  /\bdefault(?:s to| value is| is|s? ?[:=])\s*(?:(['"`])([^'"`]{1,40})\1|(-?\d[\d,]*(?:\.\d+)?|true|false)(?=\s*(?:[);]|[.,](?!\d)|$)))/i;
const MAXIMUM = /\bmax(?:imum)?(?: is| of|:)? (\d+)(?=\s*(?:[);]|[.,](?!\d)|$))/i;
const RANGE = /\((\d+) ?(?:-|to) ?(\d+)[,)]|\bbetween (\d+) and (\d+)\b/i;

export const descriptionMismatch: LintRule = {
  id: "description-mismatch",
  harm: "misled",
  why: "A model follows the description, and the call is checked against the schema.",
  howToFix: "Change whichever of the two is out of date.",
  check: eachTool((tool) =>
    lintParametersOf(tool).flatMap((parameter): Symptom[] => {
      const { text, path, subject } = parameter;
      const found =
        text &&
        (presence(parameter) ?? fallback(parameter) ?? limit(parameter) ?? choices(parameter));
      if (!found) return [];
      const end = `${found.text} in the description, but ${found.schema} in the schema`;
      return [
        {
          severity: "warning",
          subject,
          predicate: [`is ${end}`, `are ${end}`],
          fix:
            found.constraint &&
            constrainFix("Make the schema follow the description", tool, path, found.constraint),
        },
      ];
    }),
  ),
};

function presence({ text, required, schema, shapes, path }: LintParameter): Mismatch | undefined {
  if (schema.default !== undefined && schema.default !== null) return undefined;
  // Strict modes write an optional field as a required one that may be null.
  const takesNull = shapes.flatMap(typesOf).includes("null");
  // In a list or an object, the words may be about what is inside.
  const isSingle = !shapes.some(({ properties }) => properties);
  if (required && !takesNull && isSingle && (OPTIONAL.test(text) || DEFAULT.test(text))) {
    return { text: "optional", schema: "required", constraint: { required: false } };
  }
  // A nested field may be required in only one branch of a union.
  if (!required && path.length === 1 && REQUIRED.test(text)) {
    return { text: "required", schema: "optional", constraint: { required: true } };
  }
  return undefined;
}

function fallback({ text, schema }: LintParameter): Mismatch | undefined {
  const [, , quoted, bare] = DEFAULT.exec(text) ?? [];
  const said = quoted ?? bare?.replaceAll(",", "").toLowerCase();
  const real = schema.default;
  if (said === undefined || typeof real === "object" || (real ?? "") === "") return undefined;
  const shown = asText(real ?? null);
  if (said.toLowerCase() === shown.toLowerCase() || Number(said) === real) return undefined;
  let value: Json = said;
  if (typeof real === "number") value = Number(said);
  if (typeof real === "boolean") value = said === "true";
  return {
    text: `${code(said)} by default`,
    schema: code(shown),
    constraint: Number.isNaN(value) ? undefined : { default: value },
  };
}

function limit({ text, shapes }: LintParameter): Mismatch | undefined {
  const real = shapes.find(({ maximum }) => typeof maximum === "number")?.maximum;
  const range = RANGE.exec(text);
  const said = MAXIMUM.exec(text)?.[1] ?? range?.[2] ?? range?.[4];
  // A lower limit in the text is advice, and no call fails by it.
  if (typeof real !== "number" || said === undefined || Number(said) <= real) return undefined;
  return { text: `at most ${said}`, schema: `at most ${real}` };
}

function choices({ text, shapes }: LintParameter): Mismatch | undefined {
  const lists = shapes.filter((shape) => typesOf(shape).includes("string")).map(choicesOf);
  const listing = lists.length > 0 && lists.every(Boolean) ? choicesIn(text) : undefined;
  if (!listing?.isSure) return undefined;
  const allowed = new Set(lists.flat().map((value) => asText(value ?? null).toLowerCase()));
  const extra = listing.values.filter((value) => !allowed.has(value.toLowerCase()));
  // A list with nothing in common is about something else.
  if (!extra[0] || extra.length === listing.values.length) return undefined;
  return { text: `allowed to be ${code(extra[0])}`, schema: "not" };
}
