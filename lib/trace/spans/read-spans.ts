import type { Json } from "@/lib/domain/json";
import type { Usage } from "@/lib/domain/model";
import { nestsDeeperThan } from "@/lib/schema/walk";
import { asText, isObject, listAt, textAt } from "@/lib/utils/json";
import { code } from "@/lib/utils/phrases";
import { parseIfJson } from "../transcripts/formats/content";
import { finishOf, isMessage, readMessages } from "../transcripts/read-messages";
import { unread } from "../transcripts/read-plain-part";
import { shortHash } from "../transcripts/reply-index";
import { MAX_DEPTH, type TranscriptPiece } from "../transcripts/transcript";
import { firstOf, firstText } from "./attributes";
import { ATTRIBUTES, kindOf, TOKEN_COUNTS, toolsOf } from "./conventions";
import { argumentsText, type ModelSpan, type RawSpan, type Span, type ToolSpan } from "./span";
import { replyOf, requestOf } from "./span-messages";

type Content<Kind> = Omit<Kind, "traceId" | "id" | "parentId" | "format">;

const REPLY_PIECES = ["text", "call", "reasoning", "step-facts"];
/** Events whose attributes are the same as those that other libraries put on the span. */
const DETAIL_EVENTS = /^gen_ai\.(content\.|client\.inference\.operation\.details$)/;

/** The same for a reply and for the history that repeats it. It leaves out what agents often rewrite. */
function keyOf(pieces: TranscriptPiece[]): string {
  let [questionsAndCalls, answer] = ["", ""];
  for (const piece of pieces) {
    if (piece.type === "text") answer += piece.text;
    if (piece.type !== "user" && piece.type !== "call") continue;
    questionsAndCalls += piece.type === "call" ? `\0${piece.id} ${piece.name}` : piece.text;
    answer = "";
  }
  return shortHash(`${questionsAndCalls}\0${answer.replace(/\s+/g, "")}`);
}

/** Some libraries write a call both among a message's content and in its `tool_calls`. */
function withoutRepeatedCalls(pieces: TranscriptPiece[]): TranscriptPiece[] {
  const calls = new Set<string>();
  return pieces.filter((piece) => {
    if (piece.type === "message-start") calls.clear();
    if (piece.type !== "call" || !piece.id) return true;
    const key = piece.id + argumentsText(piece.input);
    return !calls.has(key) && calls.add(key);
  });
}

function usageOf({ attributes }: RawSpan): Usage | undefined {
  const counts = Object.entries(TOKEN_COUNTS)
    .map(([field, names]) => [field, firstOf(attributes, names)] as const)
    .filter(([, count]) => typeof count === "number");
  return counts.length > 0 ? Object.fromEntries(counts) : undefined;
}

function instructionsOf({ attributes }: RawSpan): TranscriptPiece[] {
  const written = firstOf(attributes, ["gen_ai.system_instructions"]);
  if (!written) return [];
  const parts = listAt(parseIfJson(written));
  return readMessages([{ role: "system", parts: parts.length > 0 ? parts : [written] }]).pieces;
}

function readModelSpan(span: RawSpan): Content<ModelSpan> {
  const [request, response] = [requestOf(span), replyOf(span)];
  const sent = withoutRepeatedCalls(request.pieces);
  const asked = sent.filter(({ type }) => type !== "system");
  const reply = withoutRepeatedCalls(response.pieces).filter(({ type }) => type !== "system");
  const historyEnd = asked.findLastIndex(({ type }) => REPLY_PIECES.includes(type)) + 1;
  const history = asked.slice(0, historyEnd);

  const system = [sent, instructionsOf(span), response.pieces]
    .map((pieces) => pieces.filter(({ type }) => type === "system"))
    .find((pieces) => pieces.length > 0);
  const listed = toolsOf(span);
  const tools = listed.filter((tool) => isObject(tool) && !nestsDeeperThan(tool, MAX_DEPTH));
  if (tools.length < listed.length) reply.push(unread("a tool definition of the span", span.name));
  const reasons = [parseIfJson(firstOf(span.attributes, ATTRIBUTES.finish)) ?? ""].flat();
  const [finish, usage] = [finishOf(textAt(reasons, 0)), usageOf(span)];
  return {
    kind: "model",
    model: firstText(span.attributes, ATTRIBUTES.model) || request.model || response.model,
    tools: tools.length > 0 ? tools : request.tools,
    system: system ?? [],
    history,
    input: asked.slice(historyEnd),
    reply,
    facts: { ...(finish && { finish }), ...(usage && { usage }) },
    historyKey: history.length > 0 ? keyOf(history) : undefined,
    replyKey: reply.length > 0 ? keyOf([...asked, ...reply]) : undefined,
  };
}

/** LangChain gives a tool's output as the message that carries it to the model. */
function resultMessageIn(output: Json | undefined): TranscriptPiece | undefined {
  const message = parseIfJson(output);
  if (!message || !isMessage(message) || !asText(output ?? "").includes('"tool_call_id"')) return;
  try {
    return readMessages([message]).pieces[0];
  } catch {
    // It only looked like a message, and is the tool's own data.
    return undefined;
  }
}

function readToolSpan({ attributes, name, error }: RawSpan): Content<ToolSpan> {
  const output = firstOf(attributes, ATTRIBUTES.result);
  const message = resultMessageIn(output);
  const result = message?.type === "result" ? message : undefined;
  return {
    kind: "tool",
    // A span's own name is such as "execute_tool get_tide".
    name: firstText(attributes, ATTRIBUTES.toolName) || (name.split(" ").at(-1) ?? ""),
    callId: firstText(attributes, ATTRIBUTES.callId) || (result?.id ?? ""),
    input: firstOf(attributes, ATTRIBUTES.arguments),
    output: result ? result.content : output,
    error: error ?? (result?.isError ? "error" : undefined),
  };
}

function withEventDetails(span: RawSpan): RawSpan {
  const details = (span.events ?? []).filter(({ name }) => DETAIL_EVENTS.test(name));
  if (details.length === 0) return span;
  return {
    ...span,
    attributes: new Map([...details, span].flatMap((each) => [...each.attributes])),
  };
}

/** Reads the model calls and tool calls. `skipped` has the rest: agents, chains, queries and the like. */
export function readSpans(sent: RawSpan[]): { spans: Span[]; skipped: RawSpan[] } {
  const spans: Span[] = [];
  const skipped: RawSpan[] = [];
  for (const span of sent.map(withEventDetails)) {
    const found = kindOf(span);
    if (!found?.kind) {
      skipped.push(span);
      continue;
    }
    const { traceId, id, parentId, period, error } = span;
    const content = found.kind === "model" ? readModelSpan(span) : readToolSpan(span);
    spans.push({ traceId, id, parentId, period, error, format: found.format, ...content });
  }
  return { spans, skipped };
}

/** An agent that a provider hosts has its messages on its own span, and no spans for its calls. */
export const hasMessages = ({ attributes }: RawSpan): boolean =>
  attributes.has("gen_ai.output.messages");

export function describeSkipped(spans: Pick<RawSpan, "name">[]): string {
  const names = [...new Set(spans.map(({ name }) => name))].slice(0, 5);
  const examples = names.map((name) => code(name.slice(0, 60))).join(", ");
  return `No model call or tool call was found in spans such as ${examples}. Whetstone reads the GenAI conventions, the AI SDK, OpenInference, OpenLLMetry, Langfuse and LangSmith.`;
}
