import {
  argumentText,
  type Body,
  DEFAULT_USAGE,
  type Dialect,
  deferralProblem,
  firstProblem,
  namesProblem,
  ownTools,
  pairingProblem,
  pieces,
  type Session,
  textOf,
} from "./dialect";
import { anthropicSchemaProblem } from "./schema-rules";

const NAME = /^[\w-]{1,128}$/;
const ERROR_TYPES: Record<number, string> = {
  400: "invalid_request_error",
  401: "authentication_error",
  429: "rate_limit_error",
  529: "overloaded_error",
};

/** The raw chunks of a message with these content blocks, each given with its deltas. */
export function anthropicChunks(
  blocks: [start: object, ...deltas: object[]][],
  stop_reason: string,
  usage = DEFAULT_USAGE,
): object[] {
  const message = { id: "msg", type: "message", role: "assistant", model: "mock", content: [] };
  return [
    {
      type: "message_start",
      message: { ...message, usage: { input_tokens: usage.input, output_tokens: 0 } },
    },
    ...blocks.flatMap(([content_block, ...deltas], index) => [
      { type: "content_block_start", index, content_block },
      ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
      { type: "content_block_stop", index },
    ]),
    { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: usage.output } },
    { type: "message_stop" },
  ];
}

export const anthropic: Dialect = {
  format: "anthropic",
  path: /^\/v1\/messages(\?beta=true)?$/,
  keyHeader: "x-api-key",
  error: (status, message) => ({
    type: "error",
    error: { type: ERROR_TYPES[status] ?? "api_error", message },
  }),
  list: (models) => ({ data: models.map((id) => ({ id, type: "model" })), has_more: false }),

  summarize(body) {
    const blocks = body.messages.flatMap((message: Body) =>
      message.role === "user" ? blocksOf(message) : [],
    );
    const asked = blocks.findLastIndex(({ type }: Body) => type === "text");
    return {
      tools: ownTools(body).map(({ name }: Body) => name),
      prompt: blocks[asked]?.text ?? "",
      results: blocks.slice(asked + 1).map(({ content }: Body) => textOf(content)),
    };
  },

  refusal({ body, headers, tools }, session) {
    if (!headers["anthropic-version"]) return "The anthropic-version header is required.";
    if (!body.max_tokens) return "max_tokens is required.";
    const ids = body.messages.flatMap((message: Body) => idsIn(message, "tool_use", "id"));
    if (new Set(ids).size < ids.length) return "tool_use ids must be unique.";
    return (
      namesProblem(tools, NAME, Number.POSITIVE_INFINITY) ??
      deferralProblem(body) ??
      firstProblem(ownTools(body), anthropicSchemaProblem) ??
      firstProblem([...body.messages, { content: [] }], (message: Body, index) => {
        const calls = idsIn(body.messages[index - 1], "tool_use", "id");
        const opening = { content: blocksOf(message).slice(0, calls.length || undefined) };
        if (message.role && message.content.length === 0) return "Messages must not be empty.";
        return (
          pairingProblem(calls, idsIn(opening, "tool_result", "tool_use_id")) ??
          firstProblem(blocksOf(message), (block) => blockProblem(block, index, body, session))
        );
      })
    );
  },

  chunks(reply, { body }, session) {
    const { calls = [], reasoning, text } = reply;
    const blocks: Parameters<typeof anthropicChunks>[0] = [];
    if (reasoning) {
      const signature = session.nextId("signature");
      session.signed.set(signature, reasoning);
      session.signed.set(`${signature} prefix`, prefixOf(body, body.messages.length));
      blocks.push([
        { type: "thinking", thinking: "" },
        ...pieces(reasoning, reply).map((thinking) => ({ type: "thinking_delta", thinking })),
        { type: "signature_delta", signature },
      ]);
    }
    if (text) {
      const deltas = pieces(text, reply).map((piece) => ({ type: "text_delta", text: piece }));
      blocks.push([{ type: "text", text: "" }, ...deltas]);
    }
    for (const call of calls) {
      blocks.push([
        { type: "tool_use", id: call.id ?? session.nextId("toolu"), name: call.name, input: {} },
        ...pieces(argumentText(call), reply).map((partial_json) => ({
          type: "input_json_delta",
          partial_json,
        })),
      ]);
    }
    const usual = calls.length > 0 ? "tool_use" : "end_turn";
    return anthropicChunks(blocks, reply.finish ? "max_tokens" : usual, reply.usage);
  },

  whole([{ message }, ...chunks]) {
    const content: Body[] = [];
    for (const { type, index, content_block } of chunks) {
      if (type !== "content_block_start") continue;
      const deltas = chunks.flatMap((chunk) => (chunk.index === index && chunk.delta) || []);
      const joined = (field: string): string => deltas.map((delta) => delta[field] ?? "").join("");
      const block = { ...content_block };
      if (block.type === "tool_use") block.input = JSON.parse(joined("partial_json"));
      else block[block.type] = joined(block.type);
      if (block.type === "thinking") block.signature = joined("signature");
      content.push(block);
    }
    const { delta, usage } = chunks.at(-2);
    return { ...message, ...delta, content, usage: { ...message.usage, ...usage } };
  },
};

function blocksOf({ content = [] }: Body = {}): Body[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : content;
}

function idsIn(message: Body, type: string, field: string): string[] {
  return blocksOf(message).flatMap((block: Body) => (block.type === type ? [block[field]] : []));
}

function prefixOf({ system, tools, messages }: Body, count: number): string {
  // Cache marks are no part of the prompt, and move with each request.
  return JSON.stringify([system, tools, messages.slice(0, count)], (key, value) =>
    key === "cache_control" ? undefined : value,
  );
}

function blockProblem(block: Body, index: number, body: Body, { signed }: Session): string | false {
  if (block.type === "text") return !block.text.trim() && "Text blocks must not be blank.";
  if (block.type === "tool_use") {
    if (!/^[\w-]+$/.test(block.id)) return `The tool_use id '${block.id}' has bad characters.`;
    if (!NAME.test(block.name)) return `The name '${block.name}' in the history is not ${NAME}.`;
    return block.input?.constructor !== Object && "tool_use.input must be an object.";
  }
  if (block.type === "tool_search_tool_result") {
    const gone = block.content.tool_references?.find(
      ({ tool_name }: Body) => !body.tools?.some(({ name }: Body) => name === tool_name),
    );
    return Boolean(gone) && `Tool reference '${gone.tool_name}' not found in available tools.`;
  }
  if (block.type !== "thinking") return false;
  if (!block.signature) return "thinking.signature is required.";
  // A signature that a script sent in raw chunks is taken on trust.
  if (!signed.has(block.signature)) return false;
  if (signed.get(block.signature) !== block.thinking)
    return "Invalid `signature` in `thinking` block.";
  const isBound = body.thinking?.block_binding?.prefix_mismatch_behavior !== "drop_block";
  return (
    isBound &&
    signed.get(`${block.signature} prefix`) !== prefixOf(body, index) &&
    "Invalid `signature` in `thinking` block. The block is bound to a different conversation."
  );
}
