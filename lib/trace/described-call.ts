import type { Notice } from "@/lib/domain/notice";
import { FENCED_BLOCK } from "@/lib/domain/pasted-text";

/** A reply that talks of a call instead of making it. `leaked` is the call itself, as text. */
type DescribedCall = { kind: "leaked" | "announced"; tool?: string };

const CALL_MARKUP = /<tool_call>|<function[=\s]|<\|python_tag\|>|\[TOOL_CALLS\]/;
const NAME_FIELD = /"(?:name|tool|function)"\s*:\s*"([^"]+)"/;
const ARGUMENTS_FIELD = /"(?:arguments|parameters|args|input)"\s*:/;
const CALL_SYNTAX = /^\[?([\w.-]+)\(.*\)\]?$/s;
const INTENT =
  /\b(?:I(?:['’]ll| will| need to|['’]m going to| am going to)|let me) (?:now |first |just )?(?:call|use|invoke|run|check|look|search|fetch|retrieve|query|get)\b/i;
/** An offer, or a promise that depends on the user's reply, is a valid answer. */
const CONDITION = /\?|\b(?:if|once|when|after|please|could you)\b/i;

/** A heuristic, for replies that hold no call. What stands in a code fence is only text. */
export function describedCall(text: string, toolNames: string[]): DescribedCall | undefined {
  const prose = text.replace(FENCED_BLOCK, "").trim();
  const named = prose.match(NAME_FIELD)?.[1] ?? prose.match(CALL_SYNTAX)?.[1];
  const tool = toolNames.find((name) => name === named);
  const bareCall = tool && (ARGUMENTS_FIELD.test(prose) || CALL_SYNTAX.test(prose));
  if (bareCall || CALL_MARKUP.test(prose)) return { kind: "leaked", tool };

  const ending = prose
    .split(/(?<=[.!?])\s+|\n+/)
    .slice(-2)
    .join(" ");
  const intent = ending.search(INTENT);
  if (intent < 0 || CONDITION.test(ending)) return undefined;
  const promised = ending.slice(intent);
  const words = new Set(promised.match(/[\w-]+(?:\.[\w-]+)*/g));
  const mentioned = toolNames.find((name) => words.has(name));
  // "Let me check. It is 4." goes on to answer; only a promise with nothing after it counts.
  const hanging = !/[.!:]\s+\S/.test(promised);
  return mentioned || hanging ? { kind: "announced", tool: mentioned } : undefined;
}

export function describedCallNotice(text: string, toolNames: string[]): Notice | undefined {
  const described = describedCall(text, toolNames);
  if (!described) return undefined;
  const call = described.tool ? `a call to ${described.tool}` : "a call";
  if (described.kind === "leaked") {
    const message = `The reply holds ${call} as text, which was not run. Check the server's tool parser and chat template.`;
    return { from: "quirk", kind: "call-as-text", message };
  }
  const message = `The model seems to announce ${call} without making it (a guess from its wording).`;
  return { from: "guard", kind: "described-call", message };
}
