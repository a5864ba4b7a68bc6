import type { Json, JsonObject } from "@/lib/domain/json";
import type { CallPart, CallResult, Message } from "@/lib/domain/message";
import { isObject, listAt, parseJson } from "@/lib/utils/json";

export type PastCall = { call: CallPart; result: CallResult };

export type MatcherTurn = {
  question: string;
  /** This turn's calls with their results, step by step. */
  steps: PastCall[][];
  /** The calls of earlier turns, the latest first. */
  earlier: PastCall[];
  /** The questions of earlier turns, the latest first. */
  earlierQuestions: string[];
};

/** A very long question is usually a pasted log, so only its start is read. */
const MAX_QUESTION_LENGTH = 4_000;

export function readTurn(messages: Message[]): MatcherTurn {
  const turn: MatcherTurn = { question: "", steps: [], earlier: [], earlierQuestions: [] };
  let calls: CallPart[] = [];
  for (const message of messages) {
    if (message.role === "user") {
      if (turn.question) turn.earlierQuestions.unshift(turn.question);
      turn.earlier.unshift(...turn.steps.flat().reverse());
      turn.question = message.text.slice(0, MAX_QUESTION_LENGTH);
      turn.steps = [];
    } else if (message.role === "assistant") {
      calls = message.parts.filter((part) => part.type === "call");
    } else {
      const pairs = calls.map((call, at) => ({ call, result: message.results[at] }));
      turn.steps.push(pairs.filter((pair): pair is PastCall => pair.result !== undefined));
    }
  }
  return turn;
}

/** Empty if the arguments were not a JSON object. */
export function argumentsOf(call: CallPart): JsonObject {
  const parsed = parseJson(call.arguments);
  return isObject(parsed) ? parsed : {};
}

/** A field of a failed result, which is `{ error, message, issues?, didYouMean? }`. */
export function failureField({ isError, content }: CallResult, field: string): Json | undefined {
  return isError && isObject(content) ? content[field] : undefined;
}

export function issuesOf(result: CallResult): JsonObject[] {
  return listAt(failureField(result, "issues")).filter(isObject);
}
