import { FENCED_BLOCK } from "@/lib/domain/pasted-text";
import { parseJson } from "@/lib/utils/json";
import { BARE_FORMATS, type CallFormat, MARKED_FORMATS, WHOLE_CALLS } from "./call-formats";

/** A call that the server passed on as text. */
export type LeakedCall = {
  format: CallFormat;
  tool?: string;
  place: "answer" | "reasoning";
  /** The model's own mistake is why the parser let it pass. */
  isBroken?: boolean;
};

type Found = Omit<LeakedCall, "place">;

const INLINE_CODE = /`[^`\n]*`/g;
/** A fence that holds the whole reply, or that a family uses for its calls, is no example. */
const CALL_FENCE = /^```[^`]*(?:```)?$|\bAction:\s*```|```tool_(?:code|call)/;
const TAGGED_JSON = /<tool_call>\s*(\{[\s\S]*?)(?:<\/?tool_call>|$)/;
/** Reasoning that ends in a call, and does not go on to think better of it. */
const ENDS_AS_CALL = /[>}\])]\s*$/;

/** Code in a reply is an example for the user, and so is left out. */
function withoutExamples(text: string): string {
  const whole = text.trim();
  if (/^`[^`]+`$/.test(whole)) return whole.slice(1, -1);
  const isCall = CALL_FENCE.test(whole);
  return whole
    .replace(FENCED_BLOCK, isCall ? "$1" : "")
    .replace(INLINE_CODE, "")
    .trim();
}

function findMarked(text: string, tools: Set<string>): Found | undefined {
  const format = MARKED_FORMATS.find(({ pattern }) => pattern.test(text));
  if (!format) return undefined;
  const words = text.slice(text.search(format.pattern)).match(/[\w.-]+/g) ?? [];
  const tool = words
    .map((word) => word.replace(/^functions\./, ""))
    .find((word) => tools.has(word));
  const json = format.parser === "hermes" && text.match(TAGGED_JSON)?.[1];
  return { format, tool, isBroken: Boolean(json) && parseJson(json || "") === undefined };
}

function findBare(text: string, tools: Set<string>): Found | undefined {
  for (const format of BARE_FORMATS) {
    for (const [, tool = ""] of text.matchAll(format.pattern)) {
      if (tools.has(tool)) return { format, tool };
    }
  }
  const format = WHOLE_CALLS.find(({ pattern }) => pattern.test(text));
  return format && { format };
}

/** For a reply that holds no real call. */
export function findLeakedCall(
  { text, reasoning }: { text: string; reasoning: string },
  toolNames: string[],
): LeakedCall | undefined {
  const tools = new Set(toolNames);
  const answer = withoutExamples(text);
  const inAnswer = findMarked(answer, tools) ?? findBare(answer, tools);
  if (inAnswer) return { ...inAnswer, place: "answer" };

  // Models draft calls as they think, so one counts only if nothing else came of the thinking.
  const isSilent = text.trim() === "";
  const endsAsCall = ENDS_AS_CALL.test(reasoning.slice(-100));
  if (!isSilent && !endsAsCall) return undefined;
  const thought = withoutExamples(reasoning);
  const found = findMarked(thought, tools) ?? (isSilent && endsAsCall && findBare(thought, tools));
  return found && (found.tool || endsAsCall) ? { ...found, place: "reasoning" } : undefined;
}

/** What probably went wrong, and where to look. */
export function likelyCause({ format, place, isBroken }: LeakedCall): string {
  if (isBroken) {
    return "Its JSON is invalid or cut off, which is probably why the server's parser passed it on.";
  }
  if (place === "reasoning") {
    return "The model probably called before it closed its thinking, and the server looks for calls only after that. Update the server and check its reasoning parser, or turn reasoning off.";
  }
  const inVllm = format.parser ? `vLLM needs \`--tool-call-parser ${format.parser}\`, and ` : "";
  return `The server's tool parser probably does not fit the model: ${inVllm}llama.cpp and Ollama need the model's own chat template.`;
}
