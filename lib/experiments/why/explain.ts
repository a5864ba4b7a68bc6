import type { Edit } from "@/lib/domain/edit";
import type { ToolSpec } from "@/lib/domain/tool";
import type { Cause, Choice, Explanation, Piece } from "@/lib/domain/why";
import { rankForCall } from "@/lib/models/matcher/rank-for-call";
import { chunks } from "@/lib/store/database/chunks";
import { isInputError } from "@/lib/utils/errors";
import { BudgetError } from "../budget/budget";
import { type Choose, lastUserText } from "./chooser";
import { causesAmong, decidingWords, fewestNeeded } from "./group-testing";
import {
  editsRemoving,
  parameterPieces,
  type Question,
  sentencesOf,
  systemSentences,
  toolPiece,
  withEdits,
} from "./pieces";
import { createProber, type Probe, type Prober, TooManyProbes } from "./prober";

/** How many changes a search usually tries, and the most. The matcher's cost nothing. */
export const PROBES = { likely: 18, most: 40, mostForMatcher: 400 };
/** A description is tested in this many parts, since in one its sentences could cancel out. */
const PARTS_OF_A_DESCRIPTION = 4;
/** Any change to any tool moves a small model a little, and following that up would take every call. */
const LEAST_EFFECT_OF_OTHERS = 0.25;
const SENTENCES_TO_NARROW = 2;
const LONGEST_QUOTE = 160;

type Search = {
  question: Question;
  first: Choice;
  choose: Choose;
  prober: Prober;
  expected?: string;
  /** What has been found so far, which is the result if the search is stopped. */
  suspects: ToolSpec[];
  found: Cause[];
  flip?: Explanation["flip"];
  isUnsteady?: boolean;
};

function toolNamed({ question }: Search, name: string | null | undefined): ToolSpec | undefined {
  return question.tools.find((tool) => tool.name === name);
}

/** The expected tool, or the next most likely, or what the model calls once its choice is gone. */
async function rivalOf(search: Search, called?: ToolSpec): Promise<ToolSpec | undefined> {
  const { question, first, prober, expected } = search;
  const others = question.tools.filter((tool) => tool !== called);
  const names = [expected, ...first.odds.map(({ tools }) => tools.length === 1 && tools[0])];
  const known = names.flatMap((name) => others.find((tool) => tool.name === name) ?? [])[0];
  if (known || others.length <= 1) return known ?? others[0];
  const next = called && (await prober.without([toolPiece(called, "tool")])).called;
  return toolNamed(search, next) ?? rankForCall(others, lastUserText(question))[0]?.tool;
}

async function test(search: Search, pieces: Piece[], leastEffect?: number): Promise<void> {
  for await (const cause of causesAmong(pieces, search.prober, leastEffect)) {
    search.found.push(cause);
    const tool = toolNamed(search, cause.tool);
    if (tool && cause.kind === "parameter") await test(search, sentencesOf(tool, cause.text));
  }
}

async function testSuspect(search: Search, tool: ToolSpec): Promise<void> {
  const sentences = sentencesOf(tool);
  const size = Math.ceil(sentences.length / PARTS_OF_A_DESCRIPTION) || 1;
  for (const part of chunks(sentences, size)) await test(search, part);
  await test(search, [toolPiece(tool, "name")]);
  await test(search, parameterPieces(tool));
}

function isWanted(
  { expected }: Search,
  { flips, called }: Pick<Probe, "flips" | "called">,
): boolean {
  return flips && (expected === undefined || called === expected);
}

/** Only sentences can be taken away by an edit that leaves the tools usable. */
function smallestFlipping(search: Search): Probe | undefined {
  const usable = search.prober
    .flipsSoFar()
    .filter(
      (each) => isWanted(search, each) && each.pieces.every(({ kind }) => kind === "sentence"),
    );
  return usable.find(({ called }) => called !== null) ?? usable[0];
}

function smallestFlip(search: Search): Explanation["flip"] {
  const probe = smallestFlipping(search);
  return probe && { called: probe.called, edits: editsRemoving(search.question, probe.pieces) };
}

/** Where no single sentence flips the choice, several together may. */
async function testTogether(search: Search, called?: ToolSpec): Promise<void> {
  const { prober, found } = search;
  const meetsGoal = async (pieces: Piece[]): Promise<boolean> =>
    isWanted(search, await prober.without(pieces));
  const all = called ? sentencesOf(called) : [];
  const known = smallestFlipping(search);
  const group = known?.pieces ?? (all.length > 1 && (await meetsGoal(all)) ? all : []);
  const pieces = await fewestNeeded(group, meetsGoal);
  if (pieces.length < 2) return;
  const { effect, called: without } = await prober.without(pieces);
  const isIn = ({ tool, text }: Piece): boolean =>
    pieces.some((piece) => piece.tool === tool && piece.text === text);
  search.found = [
    ...pieces.map((piece) => ({ ...piece, effect, without, isJoint: true })),
    ...found.filter((cause) => !isIn(cause)),
  ];
}

/** The last resort, if the user has said which tool is right: its description quotes the question. */
async function flipByExample(search: Search): Promise<Explanation["flip"]> {
  const { question, first, expected, choose } = search;
  const tool = toolNamed(search, expected);
  const asked = lastUserText(question).replace(/\s+/g, " ");
  if (!tool || first.called === expected || asked.length > LONGEST_QUOTE) return undefined;
  const text = `${tool.description} Use it for requests such as "${asked}"`.trim();
  const edits: Edit[] = [{ kind: "describe", toolId: tool.id, was: tool.description, text }];
  const { called } = await choose(withEdits(question, edits));
  return called === expected ? { called, edits } : undefined;
}

/** The likeliest causes come first, so that a small budget finds those. */
async function runSearch(search: Search): Promise<void> {
  const { question, first, prober, suspects } = search;
  const called = toolNamed(search, first.called);
  if (called) suspects.push(called);
  if (called) await testSuspect(search, called);
  const rival = await rivalOf(search, called);
  if (rival) suspects.push(rival);
  if (rival) await testSuspect(search, rival);
  if (rival && question.tools.length > 1) await test(search, [toolPiece(rival, "tool")]);
  await test(search, systemSentences(question));
  await testTogether(search, called);
  search.flip = smallestFlip(search) ?? (await flipByExample(search));
  if (first.measure === "choice") {
    search.isUnsteady = (await search.choose(question, true)).called !== first.called || undefined;
  }
  const strongest = search.found
    .filter(({ kind, effect, isJoint }) => kind === "sentence" && effect > 0 && !isJoint)
    .sort((a, b) => b.effect - a.effect);
  for (const cause of strongest.slice(0, SENTENCES_TO_NARROW)) {
    cause.words = await decidingWords(cause, prober);
  }
  const others = question.tools.filter((tool) => !suspects.includes(tool));
  await test(
    search,
    others.flatMap((tool) => sentencesOf(tool)),
    LEAST_EFFECT_OF_OTHERS,
  );
  await test(
    search,
    others.map((tool) => toolPiece(tool, "tool")),
    LEAST_EFFECT_OF_OTHERS,
  );
}

function stoppedBy(error: unknown): Explanation["stopped"] {
  if (!isInputError(error)) throw error;
  const isLimit = error instanceof TooManyProbes;
  const by = error instanceof BudgetError ? "budget" : isLimit ? "limit" : "error";
  return { by, reason: error.message };
}

/** Takes pieces of the question away and asks again, to find those that decide the model's choice. */
export async function explain(
  question: Question,
  choose: Choose,
  { expected, mostProbes }: { expected?: string; mostProbes: number },
): Promise<Explanation> {
  const first = await choose(question);
  const prober = createProber(question, first, choose, mostProbes);
  const search: Search = { question, first, choose, prober, expected, suspects: [], found: [] };
  const stopped = await runSearch(search).then(() => undefined, stoppedBy);
  const { found, suspects, isUnsteady } = search;
  const strongestFirst = (sign: number): Cause[] =>
    found
      .map((cause) => ({ ...cause, effect: Number((sign * cause.effect).toFixed(3)) }))
      .filter(({ effect }) => effect > 0)
      .sort((a, b) => b.effect - a.effect);
  const involved = new Set([
    ...suspects,
    ...found.flatMap(({ tool }) => toolNamed(search, tool) ?? []),
  ]);
  return {
    ...first,
    causes: strongestFirst(1),
    against: strongestFirst(-1),
    flip: search.flip ?? smallestFlip(search),
    tools: [...involved].map(({ id, name, description }) => ({ id, name, description })),
    isUnsteady,
    stopped,
  };
}
