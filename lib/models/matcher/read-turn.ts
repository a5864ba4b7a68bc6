import type { Json, JsonObject } from "@/lib/domain/json";
import type { CallPart, CallResult, Message } from "@/lib/domain/message";
import { isObject, parseJson } from "@/lib/utils/json";

export type Exchange = { call: CallPart; result: CallResult };

export type Turn = {
  question: string;
  /** This turn's calls with their results, step by step. */
  steps: Exchange[][];
  /** The calls of earlier turns, the latest first. */
  earlier: Exchange[];
  /** The questions of earlier turns, the latest first. */
  earlierQuestions: string[];
};

/** A pasted log is not a question: past this length, only the opening is read. */
const LONGEST_QUESTION = 4_000;

export function readTurn(messages: Message[]): Turn {
  const turn: Turn = { question: "", steps: [], earlier: [], earlierQuestions: [] };
  let calls: CallPart[] = [];
  for (const message of messages) {
    if (message.role === "user") {
      if (turn.question) turn.earlierQuestions.unshift(turn.question);
      turn.earlier.unshift(...turn.steps.flat().reverse());
      turn.question = message.text.slice(0, LONGEST_QUESTION);
      turn.steps = [];
    } else if (message.role === "assistant") {
      calls = message.parts.filter((part) => part.type === "call");
    } else {
      turn.steps.push(
        calls.flatMap((call, at) => {
          const result = message.results[at];
          return result ? [{ call, result }] : [];
        }),
      );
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
  const issues = failureField(result, "issues");
  return Array.isArray(issues) ? issues.filter(isObject) : [];
}
