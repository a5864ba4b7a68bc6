import { sum } from "simple-statistics";
import type { ModelSettings, StepReply } from "@/lib/domain/model";
import type { Choice, Odds } from "@/lib/domain/why";
import { rankForCall } from "@/lib/models/matcher/rank-for-call";
import { PROVIDERS } from "@/lib/models/providers";
import { estimateTokens } from "@/lib/schema/tokens";
import { InputError } from "@/lib/utils/errors";
import { merged, oddsOf } from "./odds";
import type { Question } from "./pieces";

/** Enough for the opening of a call and a long name. */
export const TOKENS_FOR_A_NAME = 40;

/** `isRepeat` must reach the model even though it has answered the same request. */
export type Send = (
  question: Question,
  options: { logprobs: boolean; maxOutputTokens?: number; isRepeat?: boolean },
) => Promise<StepReply>;

/** Asks what the model calls first. */
export type Choose = (question: Question, isRepeat?: boolean) => Promise<Choice>;

export function lastUserText({ messages }: Question): string {
  return messages.findLast((message) => message.role === "user")?.text ?? "";
}

function scoresOf(question: Question): Odds[] {
  const ranking = rankForCall(question.tools, lastUserText(question));
  const total = sum(ranking.map(({ score }) => score));
  return merged(ranking.map(({ tool, score }) => ({ tools: [tool.name], share: score / total })));
}

function choiceOf(reply: StepReply, question: Question, settings: ModelSettings): Choice {
  const called = reply.parts.find((part) => part.type === "call")?.name ?? null;
  if (settings.provider === "builtin" && called !== null) {
    return { called, measure: "score", odds: scoresOf(question) };
  }
  const names = question.tools.map(({ name }) => name);
  const odds = oddsOf(reply, names);
  if (odds) return { called, measure: "probability", odds };
  return { called, measure: "choice", odds: [{ tools: called ? [called] : [], share: 1 }] };
}

/** The reply was cut before it named a tool or began an answer, as when the model reasons first. */
function isCutTooSoon({ finish, parts, error }: StepReply, { tools }: Question): boolean {
  const call = parts.find((part) => part.type === "call");
  // Some servers fail on a call that is cut off.
  if (error) return error.kind === "server" || error.kind === "bad-request";
  if (call) return finish === "length" && !tools.some(({ name }) => name === call.name);
  const isAnswer = parts.some((part) => part.type === "text" && /^\s*[^\s<[{]/.test(part.text));
  return finish === "length" && !isAnswer;
}

/**
 * The first reply is let run to its end, and shows how much the model writes before a call.
 * Later ones are cut off soon after that, since only the tool's name matters.
 */
export function createChooser(send: Send, settings: ModelSettings): Choose {
  let logprobs = PROVIDERS[settings.provider].format === "chat" && settings.provider !== "local";
  let cap: number | undefined;
  let isFirst = true;

  async function firstReply(question: Question): Promise<StepReply> {
    let reply = await send(question, { logprobs });
    if (logprobs && isCutTooSoon(reply, question) && reply.error) {
      logprobs = false;
      reply = await send(question, { logprobs });
    }
    const before = reply.parts.flatMap((part) => (part.type === "call" ? [] : part.text));
    const hasCall = before.length < reply.parts.length;
    cap = TOKENS_FOR_A_NAME + (hasCall ? 2 * estimateTokens(before.join("")) : TOKENS_FOR_A_NAME);
    if (cap >= (settings.maxOutputTokens ?? Infinity)) cap = undefined;
    isFirst = false;
    return reply;
  }

  async function laterReply(question: Question, isRepeat?: boolean): Promise<StepReply> {
    const reply = await send(question, { logprobs, maxOutputTokens: cap, isRepeat });
    if (cap === undefined || !isCutTooSoon(reply, question)) return reply;
    cap = undefined;
    return send(question, { logprobs, isRepeat });
  }

  return async (question, isRepeat) => {
    const reply = await (isFirst ? firstReply(question) : laterReply(question, isRepeat));
    if (reply.error) throw new InputError(`The model did not answer. ${reply.error.message}`);
    if (isCutTooSoon(reply, question)) {
      throw new InputError("The output cap cut the reply off before it named a tool. Raise it.");
    }
    return choiceOf(reply, question, settings);
  };
}
