import { chat } from "./chat";
import {
  argumentText,
  type Body,
  DEFAULT_USAGE,
  type Dialect,
  deferralProblem,
  firstProblem,
  isJson,
  type MockCall,
  type MockReply,
  namesProblem,
  ownTools,
  pairingProblem,
  pieces,
  type Session,
  textOf,
} from "./dialect";
import { openaiSchemaProblem } from "./schema-rules";

const NAME = /^[\w-]{1,128}$/;

type Item = { item: object; deltas: object[]; done: object };

export const responses: Dialect = {
  format: "responses",
  path: /^\/v1\/responses$/,
  keyHeader: "authorization",
  error: chat.error,
  list: chat.list,

  summarize(body) {
    const given = body.input;
    const input = typeof given === "string" ? [{ role: "user", content: given }] : given;
    const asked = input.findLastIndex(({ role }: Body) => role === "user");
    return {
      tools: ownTools(body).map(({ name }: Body) => name),
      prompt: textOf(input[asked]?.content),
      results: input.slice(asked + 1).flatMap(({ output }: Body) => output ?? []),
    };
  },

  refusal({ body, tools }, session) {
    const { previous_response_id: previous } = body;
    const stored = previous ? session.outputs.get(previous) : [];
    if (!stored) return `Previous response with id '${previous}' not found.`;
    const input: Body[] = Array.isArray(body.input) ? body.input : [];
    const referenced = input.flatMap(({ type, id }) =>
      type === "item_reference"
        ? [...session.outputs.values()].flat().filter((item) => item.id === id)
        : [],
    );
    const idsOf = (type: string): string[] =>
      [...stored, ...referenced, ...input].flatMap((item: Body) =>
        item.type === type ? [item.call_id] : [],
      );
    return (
      namesProblem(tools, NAME, Number.POSITIVE_INFINITY) ??
      deferralProblem(body) ??
      firstProblem(ownTools(body), (tool: Body) =>
        openaiSchemaProblem({ ...tool, strict: tool.strict ?? true }),
      ) ??
      pairingProblem(idsOf("function_call"), idsOf("function_call_output")) ??
      firstProblem(input, (item) => itemProblem(item, body, session))
    );
  },

  chunks(reply, _request, session) {
    const { usage = DEFAULT_USAGE, finish } = reply;
    const items = [
      ...(reply.reasoning ? [reasoningItem(reply, session)] : []),
      ...(reply.text ? [messageItem(reply, session)] : []),
      ...(reply.calls ?? []).map((call) => callItem(call, reply, session)),
    ];
    const response = {
      id: session.nextId("resp"),
      object: "response",
      created_at: 1,
      model: "mock",
      output: [],
    };
    const output = items.map(({ item, done }) => ({ ...item, ...done }));
    session.outputs.set(response.id, output);
    return [
      { type: "response.created", response },
      ...items.flatMap(({ item, deltas, done }, output_index) => [
        { type: "response.output_item.added", output_index, item },
        ...deltas.map((delta) => ({ ...delta, output_index })),
        { type: "response.output_item.done", output_index, item: { ...item, ...done } },
      ]),
      {
        type: finish ? "response.incomplete" : "response.completed",
        response: {
          ...response,
          status: finish ? "incomplete" : "completed",
          output,
          incomplete_details: finish ? { reason: "max_output_tokens" } : null,
          usage: {
            input_tokens: usage.input,
            output_tokens: usage.output,
            total_tokens: usage.input + usage.output,
          },
        },
      },
    ];
  },

  whole: (chunks) => chunks.at(-1).response,
};

function itemProblem(item: Body, body: Body, session: Session): string | false {
  const isByReference =
    item.type === "item_reference" || (item.type === "reasoning" && !item.encrypted_content);
  if (isByReference) {
    return body.store === false && `Item '${item.id}' not found: 'store' is set to false.`;
  }
  if (item.type === "reasoning") {
    return (
      !session.signed.has(item.encrypted_content) && "The encrypted content could not be verified."
    );
  }
  if (item.type !== "function_call") return false;
  if (!/^.{1,64}$/.test(item.call_id)) return "'call_id' must have 1 to 64 characters.";
  if (!NAME.test(item.name)) return `The name '${item.name}' in the input is not ${NAME}.`;
  return !isJson(item.arguments) && `The arguments of ${item.call_id} are not JSON text.`;
}

function reasoningItem(reply: MockReply, session: Session): Item {
  const id = session.nextId("rs");
  const encrypted_content = session.nextId("encrypted");
  session.signed.set(encrypted_content, id);
  const place = { item_id: id, summary_index: 0 };
  return {
    item: { type: "reasoning", id, encrypted_content: "partial" },
    deltas: [
      { type: "response.reasoning_summary_part.added", ...place },
      ...pieces(reply.reasoning, reply).map((delta) => ({
        type: "response.reasoning_summary_text.delta",
        ...place,
        delta,
      })),
      { type: "response.reasoning_summary_part.done", ...place },
    ],
    done: { encrypted_content, summary: [{ type: "summary_text", text: reply.reasoning }] },
  };
}

function messageItem(reply: MockReply, session: Session): Item {
  const id = session.nextId("msg");
  const type = "response.output_text.delta";
  const place = { item_id: id, content_index: 0 };
  const part = { type: "output_text", text: "", annotations: [] };
  return {
    item: {
      type: "message",
      id,
      role: "assistant",
      content: [],
      phase: reply.calls ? "commentary" : "final_answer",
    },
    deltas: [
      { type: "response.content_part.added", ...place, part },
      ...pieces(reply.text, reply).map((delta) => ({ type, ...place, delta })),
    ],
    done: { status: "completed", content: [{ ...part, text: reply.text }] },
  };
}

function callItem(call: MockCall, reply: MockReply, session: Session): Item {
  const id = session.nextId("fc");
  const call_id = call.id ?? session.nextId("call");
  const type = "response.function_call_arguments.delta";
  const isCut = reply.finish && call === reply.calls?.at(-1);
  return {
    item: { type: "function_call", id, call_id, name: call.name, arguments: "" },
    deltas: pieces(argumentText(call), reply).map((delta) => ({ type, item_id: id, delta })),
    done: { arguments: argumentText(call), status: isCut ? "incomplete" : "completed" },
  };
}
