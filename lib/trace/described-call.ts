import type { AssistantPart } from "@/lib/domain/message";
import type { Notice } from "@/lib/domain/notice";
import { FENCED_BLOCK } from "@/lib/domain/pasted-text";
import { findLeakedCall, likelyCause } from "./leaked-call";
import { textOf } from "./summary";

const INTENT =
  /\b(?:I(?:['’]ll| will| need to|['’]m going to| am going to)|let me) (?:now |first |just )?(?:call|use|invoke|run|check|look|search|fetch|retrieve|query|get)\b/i;
/** An offer, or a promise that depends on the user's reply, is a valid answer. */
const CONDITION = /\?|\b(?:if|once|when|after|please|could you)\b/i;

/** A guess from the wording. What stands in a code fence is only text. */
function findAnnouncedCall(text: string, toolNames: string[]): { tool?: string } | undefined {
  const prose = text.replace(FENCED_BLOCK, "").trim();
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
  return mentioned || hanging ? { tool: mentioned } : undefined;
}

const callTo = (tool?: string): string => (tool ? `a call to ${tool}` : "a call");

/** For a reply with no call: names one that leaked into its text, or that it only announces. */
export function describedCallNotice(
  parts: AssistantPart[],
  toolNames: string[],
): Notice | undefined {
  const text = textOf(parts, "text");
  const leaked = findLeakedCall({ text, reasoning: textOf(parts, "reasoning") }, toolNames);
  if (leaked) {
    const { place, tool, format } = leaked;
    const message = `The ${place} holds ${callTo(tool)} as text, in ${format.label}, and it was not run. ${likelyCause(leaked)}`;
    return { from: "quirk", kind: "call-as-text", message };
  }
  const announced = findAnnouncedCall(text, toolNames);
  if (!announced) return undefined;
  const message = `The model seems to announce ${callTo(announced.tool)} without making it (a guess from its wording).`;
  return { from: "guard", kind: "described-call", message };
}
