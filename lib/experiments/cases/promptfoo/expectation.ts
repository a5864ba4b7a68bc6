// A test's assertions together, as what a case expects.

import type { CaseTurn, ExpectedCall } from "@/lib/domain/case";
import type { Json, JsonObject } from "@/lib/domain/json";
import { getOrInsert } from "@/lib/utils/collections";
import { canonicalJson, isObject } from "@/lib/utils/json";
import type { Asked } from "./assertion";
import { LeftOut } from "./template";

type Call = Partial<ExpectedCall> & { isFound: boolean };

const NO_TOOL = "do not say which tool should be called";

function withValueAt(object: Json | undefined, [name, ...rest]: string[], value: Json): Json {
  const fields = isObject(object) ? object : {};
  return name === undefined ? value : { ...fields, [name]: withValueAt(fields[name], rest, value) };
}

/** A position means the same call in every assertion, and a search only in its own. */
function callsDescribed(all: Asked[]): Call[] {
  const calls = new Map<number | string, Call>();
  for (const [at, { facts = [] }] of all.entries()) {
    for (const { place, wanted } of facts) {
      if (place.is === "output") continue;
      const isFound = typeof place.call === "string";
      const key = isFound ? `${at} ${place.call}` : place.call;
      const call = getOrInsert(calls, key, (): Call => ({ isFound }));
      if (place.is !== "argument") call.tool = String(wanted);
      else call.arguments = withValueAt(call.arguments, place.path, wanted) as JsonObject;
    }
  }
  return [...calls.values()].sort((a, b) => Number(a.isFound) - Number(b.isFound));
}

function agrees(call: ExpectedCall, { tool, arguments: wanted = {} }: ExpectedCall): boolean {
  const { arguments: own = {} } = call;
  const isSame = ([name, value]: [string, Json]): boolean =>
    own[name] === undefined || canonicalJson(own[name]) === canonicalJson(value);
  return call.tool === tool && Object.entries(wanted).every(isSame);
}

function expectedCalls(all: Asked[], offered: string[]): ExpectedCall[] {
  const described = callsDescribed(all);
  const named = new Set([
    ...all.flatMap(({ tools = [] }) => tools),
    ...described.flatMap(({ tool }) => tool ?? []),
  ]);
  const [only, second] = named.size > 0 ? named : offered;
  const implied = second === undefined ? only : undefined;
  if (named.size + described.length === 0 && all.some(({ wantsCall }) => wantsCall))
    described.push({ isFound: false });

  const calls: ExpectedCall[] = [];
  for (const { tool = implied, arguments: wanted, isFound } of described) {
    if (tool === undefined) throw new LeftOut(NO_TOOL);
    const call = { tool, ...(wanted && { arguments: wanted }) };
    const same = isFound && calls.find((other) => agrees(other, call));
    if (!same) calls.push(call);
    else if (wanted) same.arguments = { ...same.arguments, ...wanted };
  }
  for (const { tools = [] } of all) {
    const unclaimed = calls.map(({ tool }) => tool);
    for (const tool of tools) {
      if (unclaimed.includes(tool)) unclaimed.splice(unclaimed.indexOf(tool), 1);
      else calls.push({ tool });
    }
  }
  return calls;
}

/** Gives nothing if there are calls that the sequence has no place for. */
function inOrder(calls: ExpectedCall[], sequence: string[]): ExpectedCall[] | undefined {
  const left = [...calls];
  const at = (name: string): number => left.findIndex(({ tool }) => tool === name);
  const ordered = sequence.flatMap((name) => left.splice(at(name), 1));
  return left.length === 0 ? ordered : undefined;
}

/**
 * `unused` are those that the case does not hold. If only the first reply is graded, a call leaves
 * no answer to check.
 */
export function expectationOf(
  all: Asked[],
  { tools, firstStep }: { tools: string[]; firstStep: boolean },
): { turn: Omit<CaseTurn, "prompt">; unused: Asked[] } {
  const calls = expectedCalls(all, tools);
  if (calls.length === 0 && !all.some(({ wantsCall }) => wantsCall === false && firstStep))
    throw new LeftOut(NO_TOOL);
  const sequence = all.find(({ isOrdered }) => isOrdered);
  const ordered = sequence && inOrder(calls, sequence.tools ?? []);
  const hasAnswer = !firstStep || calls.length === 0;
  const unused = all.filter(
    (asked) =>
      (asked.isOrdered && !(ordered && asked === sequence)) ||
      (!hasAnswer && (asked.answer ?? asked.rubric)),
  );
  const used = all.filter((asked) => !unused.includes(asked));
  const answer = used.flatMap((asked) => asked.answer ?? []);
  const forbidden = used.flatMap((asked) => asked.forbidden ?? []);
  const rubric = used.flatMap((asked) => asked.rubric ?? []).join("\n");
  return {
    unused,
    turn: {
      expect: ordered ?? calls,
      ...(ordered && ordered.length > 1 && { ordered: true }),
      ...(forbidden.length > 0 && { forbidden }),
      ...(answer.length > 0 && { answer }),
      ...(rubric && { rubric }),
    },
  };
}
