// Candidates that show a model, in words, how to call a tool.

import type { Edit } from "@/lib/domain/edit";
import type { Json, JsonObject } from "@/lib/domain/json";
import { isLiteral, matcherOf } from "@/lib/domain/matchers";
import type { ToolSpec } from "@/lib/domain/tool";
import { targetOf } from "@/lib/models/providers";
import { parameterAt } from "@/lib/schema/constraints";
import { takesOption } from "@/lib/schema/targets/options";
import { validate } from "@/lib/schema/validate";
import { uniqueBy } from "@/lib/utils/collections";
import { isObject, stringifyJson } from "@/lib/utils/json";
import { code } from "@/lib/utils/phrases";
import { wrongValue } from "../../grading/match-arguments";
import type { ArgumentMistake } from "../causes";
import { mayBeQuoted } from "./questions";
import type { Evidence, Proposal, Rule } from "./rule";
import { describeTool, withSection } from "./sections";
import { describeParameter, forEachTool, type Trouble, troublesByTool } from "./troubles";

const MOST_EXAMPLES = 2;

function quotableIn(mistakes: ArgumentMistake[], { quotable }: Evidence): ArgumentMistake[] {
  return mistakes.filter(({ test }) => quotable.includes(test) && mayBeQuoted(test.prompt));
}

function hintFor(mistake: ArgumentMistake, byDefault: Json | undefined): string | undefined {
  const { wanted } = mistake;
  const matcher = matcherOf(wanted);
  if (matcher?.kind === "$absent" && matcher.operand)
    return "Leave this out unless the request states it.";
  if (isObject(wanted) && !matcher) return undefined;
  if (mistake.kind === "left-out" || mistake.given === byDefault)
    return "Always set this when the request states or implies it.";
  return isLiteral(wanted)
    ? `Write ${stringifyJson(wanted)}, not ${stringifyJson(mistake.given)}.`
    : undefined;
}

/** A matcher names no one value, so it takes the model's own if that is right. Otherwise there is no example. */
function withStated(
  call: JsonObject,
  input: JsonObject,
  stated: JsonObject,
): JsonObject | undefined {
  const corrected = { ...call };
  for (const [name, wanted] of Object.entries(stated)) {
    const own = input[name];
    const isRight = (given: JsonObject): boolean =>
      !wrongValue({ tool: "", arguments: { [name]: wanted } }, given, {});
    if (isLiteral(wanted)) corrected[name] = wanted;
    else if (own !== undefined && isRight(input)) corrected[name] = own;
    else if (isRight({})) delete corrected[name];
    else return undefined;
  }
  return corrected;
}

export const parameterHints: Rule = {
  id: "parameter-hints",
  title: "Corrections in the parameters' descriptions",
  quotes: true,
  propose: (evidence) =>
    forEachTool(
      troublesByTool(evidence),
      (trouble) => {
        const { description, schema } = trouble.parameter;
        const hints = quotableIn(trouble.mistakes, evidence).flatMap(
          (mistake) => hintFor(mistake, schema.default) ?? [],
        );
        const few = [...new Set(hints)].filter(mayBeQuoted).slice(0, MOST_EXAMPLES);
        return describeParameter(trouble, withSection(description, "hint", few));
      },
      (names, tool) => `Add a correction to the description of ${names} in ${tool}`,
    ),
};

/** The model's own call, corrected, since a case may state only some of the arguments. */
function correctedCalls(
  tool: ToolSpec,
  troubles: Trouble[],
  evidence: Evidence,
): { question: string; input: JsonObject }[] {
  const mistakes = quotableIn(
    troubles.flatMap((each) => each.mistakes),
    evidence,
  );
  const calls = uniqueBy(mistakes, ({ test }) => test.group ?? test.id).flatMap(
    ({ test, input }) => {
      const stated = test.expect.find((call) => call.tool === tool.id)?.arguments;
      const needed = Object.entries(input).filter(
        ([name]) => parameterAt(tool.inputSchema, [name])?.required,
      );
      const corrected = withStated(Object.fromEntries(needed), input, stated ?? {});
      return corrected ? { question: test.prompt, input: corrected } : [];
    },
  );
  return calls
    .filter(({ input }) => validate(tool.inputSchema, input).length === 0)
    .filter(({ input }) => Object.values(input).every((value) => mayBeQuoted(stringifyJson(value))))
    .slice(0, MOST_EXAMPLES);
}

export const exampleCalls: Rule = {
  id: "example-calls",
  title: "Example calls",
  quotes: true,
  propose: (evidence) =>
    troublesByTool(evidence).flatMap(([tool, troubles]): Proposal[] => {
      const calls = correctedCalls(tool, troubles, evidence);
      const lines = calls.map(({ question, input }) => `${question} -> ${stringifyJson(input)}`);
      // Most APIs have no field for input examples, so there they go into the description.
      const edits: Edit[] = takesOption(targetOf(evidence.model), "inputExamples")
        ? [
            {
              kind: "examples",
              toolId: tool.id,
              examples: [...(tool.inputExamples ?? []), ...calls.map(({ input }) => input)],
            },
          ]
        : describeTool(tool, withSection(tool.description, "calls", lines));
      if (calls.length === 0 || edits.length === 0) return [];
      const mistakes = troubles.flatMap((each) => each.mistakes);
      return [
        { title: `Add example calls to ${code(tool.name)}`, edits, mistakes, toolId: tool.id },
      ];
    }),
};
