import type { JsonObject } from "@/lib/domain/json";
import type { ToolChoice } from "@/lib/domain/model";
import type { ToolSpec } from "@/lib/domain/tool";
import { wordsOf } from "@/lib/similarity/words";
import { uniqueBy } from "@/lib/utils/collections";
import { canonicalJson } from "@/lib/utils/json";
import { chooseTools } from "./choose-tools";
import { fillArguments } from "./fill-arguments";
import { fits, matchedWords } from "./fit";
import type { MatcherTurn } from "./read-turn";

export type PlannedCall = {
  tool: ToolSpec;
  arguments: JsonObject;
  /** Required parameters for which the conversation holds no value. */
  missing: string[];
  /** Why this tool, for the user to read. */
  reason: string;
  /** The name of the tool that came second. */
  runnerUp?: string;
};

const MAX_CALLS = 16;
const CONTINUES = /^\s*(?:and|what about|how about|same for|now for)\b/i;

/** Every call that the question asks for, in the order in which it asks. */
export function planCalls(
  turn: MatcherTurn,
  tools: ToolSpec[],
  toolChoice: ToolChoice,
): PlannedCall[] {
  if (typeof toolChoice === "object") {
    const named = tools.find(({ id }) => id === toolChoice.toolId);
    return named ? callsFor(named, turn.question, turn) : [];
  }
  const chosen = chooseTools(turn.question, tools, { mustChoose: toolChoice === "required" });
  const calls = chosen.flatMap(({ tool, clauses, runnerUp }) =>
    callsForClauses(tool, clauses, turn).map((call) => ({ ...call, runnerUp: runnerUp?.name })),
  );
  const wanted = calls.length > 0 ? calls : followUp(turn, tools);
  const distinct = uniqueBy(wanted, (call) => canonicalJson([call.tool.id, call.arguments]));
  return distinct.slice(0, MAX_CALLS);
}

/** One call, or one for each item where the text lists several values for one parameter. */
export function callsFor(tool: ToolSpec, text: string, turn: MatcherTurn): PlannedCall[] {
  const words = matchedWords(tool, text).map((word) => `“${word}”`);
  const reason = `${tool.name}: ${words.length > 0 ? `matches ${words.join(", ")}` : "no word matches exactly"}.`;
  const { sets, missing } = fillArguments(tool, text, turn);
  return sets.map((set) => ({ tool, arguments: set, missing, reason }));
}

/** Clauses that each describe a complete call become separate calls. Otherwise they describe one call together. */
function callsForClauses(tool: ToolSpec, clauses: string[], turn: MatcherTurn): PlannedCall[] {
  const whole = clauses.filter((question) => {
    const alone = { question, steps: [], earlier: [], earlierQuestions: [] };
    return fits(tool, question) && fillArguments(tool, question, alone).isComplete;
  });
  return (whole.length > 1 ? whole : [clauses.join("")]).flatMap((text) =>
    callsFor(tool, text, turn),
  );
}

/** "And in Lima?" repeats the last tool with a new value. So does a short answer after a failed call. */
function followUp(turn: MatcherTurn, tools: ToolSpec[]): PlannedCall[] {
  const { question } = turn;
  const [last] = turn.earlier;
  const tool = tools.find(({ name }) => name === last?.call.name);
  const isReply = last?.result.isError && wordsOf(question).length <= 4;
  if (!tool || !(isReply || CONTINUES.test(question))) return [];
  if (fillArguments(tool, question, turn).stated === 0) return [];
  const reason = `${tool.name}: a follow-up to the last call.`;
  return callsFor(tool, question, turn).map((call) => ({ ...call, reason }));
}
