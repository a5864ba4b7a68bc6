import { sum } from "simple-statistics";
import type { StepReply, WrittenToken } from "@/lib/domain/model";
import type { Odds } from "@/lib/domain/why";
import { groupBy } from "@/lib/utils/collections";

/** How models begin a call: `<tool_call>`, `[TOOL_CALLS]`, `<|python_tag|>`, `<function`, or bare JSON. */
const OPENS_CALL = /^\s*(?:[<[].*(?:tool|function|python)|\{")/i;
const NAME_CHARACTER = /[\w.-]/;

export function merged(odds: Odds[]): Odds[] {
  return [...groupBy(odds, ({ tools }) => tools.join(" ")).values()]
    .map((same) => ({ tools: same[0]?.tools ?? [], share: sum(same.map(({ share }) => share)) }))
    .filter(({ share }) => share > 0)
    .sort((a, b) => b.share - a.share);
}

/** The chance that the reply begins with a call. `isCall` says that this one did. */
function chanceOfCall({ text, probability, likeliest }: WrittenToken, isCall: boolean): number {
  const others = likeliest.filter((other) => other.text !== text && OPENS_CALL.test(other.text));
  return Math.min(1, sum(others.map((other) => other.probability)) + (isCall ? probability : 0));
}

/** The names that a text may be the beginning of, or that it has already ended. */
function namesFitting(names: string[], written: string): string[] {
  return names.filter(
    (name) =>
      name.startsWith(written) ||
      (written.startsWith(name) && !NAME_CHARACTER.test(written.charAt(name.length))),
  );
}

/** Where the call names its tool, and not where the name is part of a tag or is a key. */
function startOfName(text: string, name: string): number {
  for (let at = text.indexOf(name); at >= 0; at = text.indexOf(name, at + 1)) {
    const rest = text.slice(at + name.length);
    if (!/[\w<]/.test(text.charAt(at - 1)) && !/^(?:\w|"\s*:)/.test(rest)) return at;
  }
  return -1;
}

/** Follows the name token by token. Each token that the model passed over leads to other names. */
function oddsOfNames(
  tokens: WrittenToken[],
  names: string[],
  { name, wireName = name }: { name: string; wireName?: string },
): Odds[] | undefined {
  const text = tokens.map((token) => token.text).join("");
  const start = startOfName(text, wireName);
  if (start < 0) return undefined;
  const odds: Odds[] = [];
  let [at, share] = [0, 1];
  for (const token of tokens) {
    // The token after the name decides between `get_user` and `get_user_orders`.
    if (at > start + wireName.length) break;
    if (at + token.text.length > start) {
      let left = 1;
      for (const other of token.likeliest) {
        const written = (text.slice(0, at) + other.text).slice(start);
        const tools = written && other.text !== token.text ? namesFitting(names, written) : [];
        const isOtherName = other.text !== "" && tools.length > 0 && !tools.includes(name);
        if (isOtherName) odds.push({ tools, share: share * other.probability });
        if (isOtherName) left -= other.probability;
      }
      // What leads to no other tool stays, as on a server that holds the model to the names.
      share *= Math.max(0, left);
    }
    at += token.text.length;
  }
  return [{ tools: [name], share }, ...odds];
}

/**
 * Each tool's probability, from one reply's tokens. Undefined where they do not show the choice: the
 * server gave none for the call, or the model wrote or reasoned first and had chosen by then.
 */
export function oddsOf({ tokens = [], parts }: StepReply, names: string[]): Odds[] | undefined {
  const [first] = tokens;
  const call = parts.find((part) => part.type === "call");
  const hasPreamble = parts.some(
    (part) => part.type === "reasoning" || (call && part.type === "text" && part.text.trim()),
  );
  if (!first || hasPreamble) return undefined;
  const isNameFirst = call && startOfName(tokens.map(({ text }) => text).join(""), call.name) === 0;
  const calls = isNameFirst ? 1 : chanceOfCall(first, call !== undefined);
  const among = call ? oddsOfNames(tokens, names, call) : [{ tools: names, share: 1 }];
  if (!among || calls === 0) return undefined;
  const scaled = among.map(({ tools, share }) => ({ tools, share: share * calls }));
  return merged([...scaled, { tools: [], share: 1 - calls }]);
}

/** Where the tokens leave open which of several tools, each counts in full. So an effect is never overstated. */
export function shareOf(odds: Odds[], name: string | null): number {
  const own = odds.filter(({ tools }) => (name === null ? !tools.length : tools.includes(name)));
  return sum(own.map(({ share }) => share));
}
