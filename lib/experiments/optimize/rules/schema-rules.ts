// Candidates that change a parameter's schema, and so which calls are valid.

import { expectedCallsIn } from "@/lib/domain/case-tools";
import type { Edit, EditOf } from "@/lib/domain/edit";
import type { Json } from "@/lib/domain/json";
import { constraintProblem, constraintsOf } from "@/lib/schema/constraints";
import { describeEdit } from "@/lib/schema/edit-text";
import { holds } from "@/lib/schema/wanted-values";
import { uniqueBy } from "@/lib/utils/collections";
import { asText, canonicalJson, stringifyJson } from "@/lib/utils/json";
import type { Rule } from "./rule";
import { ownText, withSection } from "./sections";
import { describeParameter, forEachTool, type Trouble, troublesByTool } from "./troubles";
import { formatOf, patternOf } from "./value-pattern";

const MOST_CHOICES = 6;
/** How many cases must want a value before it is taken for one of a fixed few, or for the usual one. */
const FEWEST_USES = 3;

type Constraint = Omit<EditOf<"constrain-parameter">, "kind" | "toolId" | "path">;

function constrain({ tool, parameter }: Trouble, constraint: Constraint): Edit[] {
  const edit = { kind: "constrain-parameter", toolId: tool.id, path: parameter.path } as const;
  return constraintProblem(tool, { ...edit, ...constraint }) ? [] : [{ ...edit, ...constraint }];
}

function givenIn({ mistakes }: Trouble): Json[] {
  return mistakes.flatMap((mistake) => (mistake.kind === "wrong-value" ? [mistake.given] : []));
}

function quotedIn(description: string): string[] {
  const quoted = ownText(description).matchAll(/(?<!\w)(['"`])(.{1,60}?)\1(?!\w)/g);
  return [...quoted].map((match) => match[2] ?? "");
}

/** The values that its own description quotes, and its default. A constraint must not refuse these. */
function promisedBy({ parameter: { description, schema } }: Trouble): string[] {
  return [
    ...quotedIn(description),
    ...(typeof schema.default === "string" ? [schema.default] : []),
  ];
}

/** Such as `YYYY-MM-DD` or `HH:MM`, which stand for values and are none. */
const PLACEHOLDER = /^(?:Y{2,4}|MM|DD|HH|SS|[-:/T ])+$/i;

function shapeOf(trouble: Trouble): Constraint | undefined {
  const { wanted, tool, parameter } = trouble;
  const now = constraintsOf(parameter, tool.inputSchema);
  const texts = wanted.filter((value) => typeof value === "string");
  if (now.enum || now.pattern || now.format || texts.length < wanted.length) return undefined;
  const wrong = givenIn(trouble).filter((value) => typeof value === "string");
  const promised = promisedBy(trouble).filter((text) => !PLACEHOLDER.test(text));
  const named = formatOf([...texts, ...promised]);
  if (named)
    return wrong.some((text) => !named.matches.test(text)) ? { format: named.format } : undefined;
  // A word that stands for "any", such as `dontcare`, stays valid beside the shape.
  const words = [...new Set(promised.filter((text) => /^[a-z]+$/i.test(text)))];
  const shape = patternOf([...texts, ...promised.filter((text) => !words.includes(text))]);
  const pattern =
    shape && words.length > 0 ? `^(${[shape.slice(1, -1), ...words].join("|")})$` : shape;
  return pattern && wrong.some((text) => !new RegExp(pattern).test(text)) ? { pattern } : undefined;
}

function choicesOf(trouble: Trouble): Constraint | undefined {
  const { wanted, tool, parameter } = trouble;
  const values = uniqueBy([...wanted, ...promisedBy(trouble)], canonicalJson);
  const isFew = values.length > 1 && values.length <= MOST_CHOICES;
  const areRepeated = wanted.length >= FEWEST_USES * values.length;
  if (!isFew || !areRepeated || constraintsOf(parameter, tool.inputSchema).enum) return undefined;
  const isOutside = givenIn(trouble).some((value) => !values.includes(value));
  return isOutside && values.every((value) => typeof value === "string")
    ? { enum: values }
    : undefined;
}

export const constrainValues: Rule = {
  id: "constrain-values",
  title: "A pattern, a format or a list of values",
  changesCode: true,
  propose: (evidence) =>
    forEachTool(
      troublesByTool(evidence),
      (trouble) => {
        if (trouble.matchers.length > 0) return [];
        const constraint = shapeOf(trouble) ?? choicesOf(trouble);
        return constraint ? constrain(trouble, constraint) : [];
      },
      (names, tool) => `Restrict the values of ${names} in ${tool}`,
    ),
};

export const requireArguments: Rule = {
  id: "require-arguments",
  title: "Arguments that were left out, made required",
  changesCode: true,
  propose: (evidence) =>
    forEachTool(
      troublesByTool(evidence),
      (trouble) => {
        const { parameter, mistakes } = trouble;
        const usual = parameter.schema.default;
        // Writing out the default is another way of leaving an argument out.
        const isSkipped = mistakes.some((each) => each.kind === "left-out" || each.given === usual);
        const mayBeLeftOut = trouble.matchers.some((matcher) => holds(matcher, undefined));
        if (parameter.required || !isSkipped || mayBeLeftOut) return [];
        const isTold =
          usual === undefined || quotedIn(parameter.description).includes(asText(usual));
        const hint = isTold ? [] : [`Use ${stringifyJson(usual)} if the request does not say.`];
        return [
          ...constrain(trouble, { required: true }),
          ...describeParameter(trouble, withSection(parameter.description, "hint", hint)),
        ];
      },
      (names, tool) => `Make ${names} required in ${tool}`,
    ),
};

export const usualDefault: Rule = {
  id: "usual-default",
  title: "The usual value as the default",
  changesCode: true,
  propose: (evidence) =>
    forEachTool(
      troublesByTool(evidence),
      (trouble) => {
        const [usual, other] = uniqueBy(trouble.wanted, canonicalJson);
        const calls = evidence.cases.flatMap(expectedCallsIn);
        const all = calls.filter(({ tool }) => tool === trouble.tool.id).length;
        const isAlways = other === undefined && all >= FEWEST_USES && trouble.wanted.length === all;
        const isLeftOut = trouble.mistakes.some(({ kind }) => kind === "left-out");
        return isAlways && isLeftOut ? constrain(trouble, { default: usual }) : [];
      },
      (_names, _tool, edits) => edits.map(describeEdit).join("; "),
    ),
};
