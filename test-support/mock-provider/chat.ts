import {
  argumentText,
  type Body,
  DEFAULT_USAGE,
  type Dialect,
  firstProblem,
  isJson,
  namesProblem,
  pairingProblem,
  pieces,
  type Session,
  textOf,
} from "./dialect";
import { openaiSchemaProblem } from "./schema-rules";

const NAME = /^[\w-]{1,64}$/;
const ERROR_CODES: Record<number, string> = { 401: "invalid_api_key", 429: "rate_limit_exceeded" };

/** A raw chunk with this delta. */
export function chatDelta(delta: object, finish_reason: string | null = null): object {
  return { object: "chat.completion.chunk", choices: [{ index: 0, delta, finish_reason }] };
}

/** A raw chunk with one entry of `tool_calls`, holding just the fields given. */
export function callDelta({ name, args, ...rest }: Record<string, unknown>): object {
  return chatDelta({ tool_calls: [{ ...rest, function: { name, arguments: args } }] });
}

export const chat: Dialect = {
  format: "chat",
  path: /^\/v1\/chat\/completions$/,
  keyHeader: "authorization",
  error: (status, message) => ({
    error: {
      message,
      type: status >= 500 ? "server_error" : "invalid_request_error",
      code: ERROR_CODES[status] ?? null,
    },
  }),
  list: (models) => ({ object: "list", data: models.map((id) => ({ id, object: "model" })) }),

  summarize({ tools = [], messages }) {
    const asked = messages.findLastIndex(({ role }: Body) => role === "user");
    return {
      tools: tools.map((tool: Body) => tool.function.name),
      prompt: textOf(messages[asked]?.content),
      results: messages
        .slice(asked)
        .flatMap(({ role, content }: Body) => (role === "tool" ? [textOf(content)] : [])),
    };
  },

  refusal({ body, tools }, session) {
    if (body.tools?.length === 0) return "'tools' must not be empty.";
    if (!body.tools && (body.tool_choice || "parallel_tool_calls" in body)) {
      return "Tool options are only allowed when 'tools' are specified.";
    }
    const forced = body.tool_choice?.function?.name;
    if (forced && !tools.includes(forced)) return `No function named '${forced}' was given.`;
    return (
      namesProblem(tools, NAME, 128) ??
      firstProblem(body.tools, (tool: Body) => openaiSchemaProblem(tool.function)) ??
      historyProblem(body.messages, session)
    );
  },

  chunks(reply, { body }, session) {
    const { calls = [], usage = DEFAULT_USAGE } = reply;
    const callChunks = calls.flatMap((call, index) => {
      const id = call.id ?? session.nextId("call");
      if (reply.reasoning) session.signed.set(id, reply.reasoning);
      return [
        callDelta({ index, id, type: "function", name: call.name, args: "" }),
        ...pieces(argumentText(call), reply).map((args) => callDelta({ index, args })),
      ];
    });
    const counts = {
      prompt_tokens: usage.input,
      completion_tokens: usage.output,
      total_tokens: usage.input + usage.output,
    };
    return [
      chatDelta({ role: "assistant", content: "" }),
      ...pieces(reply.reasoning, reply).map((text) => chatDelta({ reasoning_content: text })),
      ...pieces(reply.text, reply).map((content) => chatDelta({ content })),
      ...callChunks,
      chatDelta({}, reply.finish ?? (calls.length > 0 ? "tool_calls" : "stop")),
      ...(!body.stream || body.stream_options?.include_usage
        ? [{ choices: [], usage: counts }]
        : []),
      "[DONE]",
    ];
  },

  whole(chunks) {
    const choices = chunks.flatMap((chunk) => chunk.choices ?? []);
    const joined = (field: string): string | null =>
      choices.map(({ delta }) => delta[field] ?? "").join("") || null;
    const calls: Body[] = [];
    for (const { index, ...call } of choices.flatMap(({ delta }) => delta.tool_calls ?? [])) {
      if (calls[index]) calls[index].function.arguments += call.function.arguments;
      else calls[index] = call;
    }
    const message = {
      role: "assistant",
      content: joined("content"),
      reasoning_content: joined("reasoning_content") ?? undefined,
      tool_calls: calls.length > 0 ? calls : undefined,
    };
    return {
      id: "chatcmpl",
      object: "chat.completion",
      created: 1,
      model: "mock",
      choices: [{ index: 0, message, finish_reason: choices.at(-1).finish_reason }],
      usage: chunks.find((chunk) => chunk.usage).usage,
    };
  },
};

function historyProblem(messages: Body[], session: Session): string | undefined {
  return firstProblem(messages, (message, index) => {
    if (message.role === "tool") {
      const before = messages[index - 1];
      if (typeof message.content !== "string") return "A tool message needs text as its content.";
      return before?.role !== "tool" && !before?.tool_calls && "A tool message must follow a call.";
    }
    if (message.role !== "assistant") return undefined;
    const calls: Body[] = message.tool_calls ?? [];
    if (calls.length === 0 && !message.content) return "An assistant message must not be empty.";
    const after = messages.slice(index + 1);
    const end = after.findIndex(({ role }) => role !== "tool");
    const results = after.slice(0, end < 0 ? undefined : end).map((result) => result.tool_call_id);
    return (
      pairingProblem(
        calls.map(({ id }) => id),
        results,
      ) ??
      firstProblem(calls, ({ id, function: { name, arguments: text } }) => {
        if (!id || id.length > 40) return `The call id '${id}' must have 1 to 40 characters.`;
        if (!NAME.test(name)) return `The name '${name}' in the history is not ${NAME}.`;
        if (!isJson(text)) return `The arguments of ${id} are not JSON text.`;
        const lostReasoning =
          session.signed.has(id) && session.signed.get(id) !== message.reasoning_content;
        return lostReasoning && "In thinking mode, reasoning_content must be passed back.";
      })
    );
  });
}
