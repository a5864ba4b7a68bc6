// What one of promptfoo's assertions asks for.

import type { Json, JsonObject } from "@/lib/domain/json";
import { matcherOf } from "@/lib/domain/matchers";
import { asText, isObject, textAt, valueAt } from "@/lib/utils/json";
import { type Fact, factsIn, placeAfter } from "./javascript";

export type Asked = {
  /** Of single calls. A name's `wanted` is text, and that of all the arguments an object. */
  facts?: Fact[];
  /** Tools that must be called, each as often as it is listed. */
  tools?: string[];
  isOrdered?: boolean;
  forbidden?: string[];
  /** Whether there must be a call, or none. */
  wantsCall?: boolean;
  answer?: string[];
  rubric?: string;
  /** promptfoo would pass calls that the case fails. */
  isLooser?: boolean;
};

export type Context = {
  /** The provider's and the test's, which come before an assertion's own. */
  transforms: string[];
  /** The names of the tools that the provider offers, if they are known. */
  tools: string[];
};

/** Every expected call is checked against its schema anyway. */
const CALLS_ARE_VALID = /^(not-)?is-valid-(openai-)?(tools|function)-call$/;
const RUBRICS = ["llm-rubric", "model-graded-closedqa", "g-eval", "trajectory:goal-success"];

function itemsOf(value: Json | undefined): string[] {
  const items = typeof value === "string" ? value.split(",") : [value ?? []].flat();
  return items.map((item) => (isObject(item) ? textAt(item, "name") : asText(item)).trim());
}

/** Gives nothing for a pattern such as `search_*`, which names no one tool. */
function toolsIn(value: Json | undefined): string[] | undefined {
  const names = itemsOf(value);
  return names.length > 0 && names.every((name) => /^[^*?]+$/.test(name)) ? names : undefined;
}

function ofToolAssertion(type: string, value: Json, threshold: Json): Asked | undefined {
  const tools = toolsIn(type.endsWith("sequence") ? (valueAt(value, "steps") ?? value) : value);
  if (!tools) return undefined;
  const { min = 1, max, mode, args = valueAt(value, "arguments") } = isObject(value) ? value : {};
  switch (type) {
    case "tool-call-f1":
      return { tools: [...new Set(tools)], isLooser: Number(threshold ?? 1) < 1 };
    case "trajectory:tool-used":
      if (max === 0) return { forbidden: tools };
      if (typeof min !== "number" || min < 1 || min > 100) return undefined;
      return { tools: tools.flatMap((tool) => Array(Math.ceil(min)).fill(tool)), isLooser: true };
    case "not-trajectory:tool-used":
      return min === 1 && max === undefined ? { forbidden: tools } : undefined;
    case "trajectory:tool-sequence":
      return { tools, isOrdered: true, isLooser: mode !== "exact" };
    case "trajectory:tool-args-match": {
      if (!isObject(args)) return undefined;
      const facts: Fact[] = [
        { place: { is: "name", call: "found" }, wanted: tools[0] ?? "" },
        { place: { is: "argument", call: "found", path: [] }, wanted: args },
      ];
      return { facts, isLooser: true };
    }
    default:
      return undefined;
  }
}

function matcherFor(type: string, value: Json): Json | undefined {
  if (type === "equals") return value;
  if (type === "regex") return { $matches: value };
  if (/^i?contains$/.test(type)) return { $contains: value };
  if (!/^i?contains-any$/.test(type)) return undefined;
  return { $oneOf: itemsOf(value).map((text) => ({ $contains: text })) };
}

/** A text in the output is a call if it is a tool's name, which may stand in JSON's quotes. */
function ofOutput(texts: string[], { tools }: Context): Asked {
  const names = texts.map((text) => text.replaceAll('"', ""));
  return names.every((name) => tools.includes(name)) ? { tools: names } : { answer: texts };
}

function ofFacts(facts: Fact[] | undefined, context: Context): Asked | undefined {
  const contained = (wanted: Json): Json | undefined => valueAt(wanted, "$contains");
  if (!facts?.length) return undefined;
  if (facts.every(({ place, wanted }) => place.is === "output" && contained(wanted))) {
    const texts = facts.map(({ wanted }) => asText(contained(wanted) ?? ""));
    return ofOutput(texts, context);
  }
  const exact = facts.flatMap(({ place, wanted }): Fact | [] => {
    if (place.is === "argument")
      return place.path.length > 0 || (isObject(wanted) && !matcherOf(wanted))
        ? { place, wanted }
        : [];
    const name = context.tools.find((tool) => tool === contained(wanted)) ?? wanted;
    return place.is === "name" && typeof name === "string" ? { place, wanted: name } : [];
  });
  return exact.length === facts.length ? { facts: exact } : undefined;
}

/** Gives nothing if a case cannot ask for the same. */
export function readAssertion(assertion: JsonObject, context: Context): Asked | undefined {
  const type = textAt(assertion, "type");
  const { value = null, threshold = null, transform } = assertion;
  if (/tool-call-f1|trajectory:tool-/.test(type)) return ofToolAssertion(type, value, threshold);
  if (CALLS_ARE_VALID.test(type)) return { wantsCall: !type.startsWith("not-") };
  if (type === "finish-reason")
    return value === "stop" || value === "tool_calls" ? { wantsCall: value !== "stop" } : undefined;

  const place = placeAfter([...context.transforms, ...(transform ? [asText(transform)] : [])]);
  if (type === "javascript") return ofFacts(factsIn(asText(value), place), context);
  if (place?.is === "output") {
    const rubric = valueAt(value, "goal") ?? value;
    if (RUBRICS.includes(type) && typeof rubric === "string") return { rubric };
    if (/^i?contains-all$/.test(type)) return ofOutput(itemsOf(value), context);
    const names = /^not-i?contains$/.test(type) && ofOutput([asText(value)], context).tools;
    if (names) return { forbidden: names };
  }
  const wanted = matcherFor(type, value);
  return place && wanted !== undefined ? ofFacts([{ place, wanted }], context) : undefined;
}
