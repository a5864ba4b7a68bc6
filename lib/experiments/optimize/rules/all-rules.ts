import { exampleCalls, parameterHints } from "./argument-rules";
import { callPolicy, exampleQuestions, greedyToolsLast, toolGuide } from "./choice-rules";
import { plainNames, verbsLast } from "./name-rules";
import type { Rule } from "./rule";
import { constrainValues, requireArguments, usualDefault } from "./schema-rules";
import { learnedShortlist, strictMode } from "./setting-rules";
import { writtenDescriptions, writtenParameters } from "./writer-rules";

export const WRITER_RULES: Rule[] = [writtenDescriptions, writtenParameters];

/** In the order in which they are tried, which matters when a budget runs out. */
export const RULES: Rule[] = [
  plainNames,
  requireArguments,
  constrainValues,
  exampleCalls,
  greedyToolsLast,
  writtenDescriptions,
  parameterHints,
  writtenParameters,
  usualDefault,
  callPolicy,
  verbsLast,
  exampleQuestions,
  toolGuide,
  strictMode,
  learnedShortlist,
];
