import type { Json } from "@/lib/domain/json";
import { InputError } from "@/lib/utils/errors";
import { listAt, parseJson, textAt } from "@/lib/utils/json";
import { openTelemetry } from "./formats/open-telemetry";
import type { OtlpSpan } from "./otlp";
import { finishOf, readMessages } from "./read-messages";
import type { ResultPiece, Transcript, TranscriptPiece } from "./transcript";

const MODEL_OPERATIONS = ["chat", "generate_content", "text_completion"];

function text({ attributes }: OtlpSpan, name: string): string {
  return textAt([attributes.get(name)], 0);
}

/** Most exporters write a structure as JSON text. */
function list({ attributes }: OtlpSpan, name: string): Json[] {
  const value = attributes.get(name);
  const parsed = typeof value === "string" ? parseJson(value) : value;
  if (value && parsed === undefined) {
    throw new InputError(
      `\`gen_ai.${name}\` is not valid JSON. A limit on the length of attributes may have cut it.`,
    );
  }
  return listAt(parsed);
}

function isStep(span: OtlpSpan): boolean {
  return MODEL_OPERATIONS.includes(text(span, "operation.name"));
}

function count({ attributes }: OtlpSpan, name: string): number | undefined {
  const value = attributes.get(`usage.${name}`);
  return typeof value === "number" ? value : undefined;
}

function replyOf(span: OtlpSpan): TranscriptPiece[] {
  const usage = {
    inputTokens: count(span, "input_tokens"),
    outputTokens: count(span, "output_tokens"),
  };
  const finish = finishOf(String([span.attributes.get("response.finish_reasons")].flat()[0]));
  return [
    { type: "step-start" },
    { type: "step-facts", usage, finish, period: span.period, error: span.error },
    ...readMessages(list(span, "output.messages").slice(0, 1)).pieces,
  ];
}

/** The spans of one trace as a conversation. Whatever content was not captured stays unknown. */
export function readSpans(unsorted: OtlpSpan[]): Transcript {
  const spans = unsorted.toSorted((a, b) => (a.period?.from ?? 0) - (b.period?.from ?? 0));
  const pieces: TranscriptPiece[] = [];
  /** Since the last reply: its calls that no span has answered, and the results that spans gave. */
  let awaited: { id: string; name: string }[] = [];
  let executed: ResultPiece[] = [];

  function addInput(span: OtlpSpan): void {
    const input = list(span, "input.messages");
    // Each request repeats the conversation, and only what follows the last reply is new.
    const known =
      pieces.length > 0
        ? input.findLastIndex((each) => textAt(each, "role") === "assistant")
        : undefined;
    const fresh = readMessages(input.slice((known ?? -1) + 1)).pieces;
    const asked = pieces.findLast((piece) => piece.type === "user");
    for (const piece of fresh) {
      const place =
        piece.type === "result" ? executed.findIndex(({ id }) => !id || id === piece.id) : -1;
      const [execution] = place < 0 ? [] : executed.splice(place, 1);
      const isResent =
        known === -1 &&
        piece.type === "user" &&
        asked?.type === "user" &&
        asked.text === piece.text;
      // A span says when a tool ran, and the next request what the model was told.
      if (execution && piece.type === "result")
        execution.content = piece.content ?? execution.content;
      else if (!isResent && (known === undefined || piece.type !== "system")) pieces.push(piece);
    }
  }

  function addExecution(span: OtlpSpan): void {
    const [id, name] = [text(span, "tool.call.id"), text(span, "tool.name")];
    const call = awaited.find((each) => (id && each.id ? each.id === id : each.name === name));
    awaited = awaited.filter((each) => each !== call);
    if (!call)
      pieces.push({ type: "call", id, name, input: span.attributes.get("tool.call.arguments") });
    const content = span.attributes.get("tool.call.result") ?? span.error;
    const isError = span.error !== undefined || undefined;
    const result: ResultPiece = {
      type: "result",
      id,
      name,
      content,
      isError,
      period: span.period,
      inline: true,
    };
    pieces.push(result);
    executed.push(result);
  }

  for (const span of spans) {
    if (text(span, "operation.name") === "execute_tool") addExecution(span);
    if (!isStep(span)) continue;
    addInput(span);
    const reply = replyOf(span);
    pieces.push(...reply);
    awaited = reply.filter((piece) => piece.type === "call");
    executed = [];
  }

  const first = (name: string): Json[] =>
    spans
      .filter(({ attributes }) => attributes.has(name))
      .slice(0, 1)
      .flatMap((span) => list(span, name));
  const system = readMessages([{ role: "system", parts: first("system_instructions") }]).pieces;
  return {
    format: openTelemetry,
    model: spans
      .filter(isStep)
      .map((span) => text(span, "request.model"))
      .find(Boolean),
    tools: first("tool.definitions"),
    pieces: pieces.length > 0 ? [...system, ...pieces] : [],
  };
}
