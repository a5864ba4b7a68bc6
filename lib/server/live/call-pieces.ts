import type { Json, JsonObject } from "@/lib/domain/json";
import type { WireFormat } from "@/lib/models/providers";
import { createCallAssembler } from "@/lib/models/streams/chat-calls";
import { PartialReply } from "@/lib/models/streams/partial-reply";
import { asText, isObject, listAt, textAt, valueAt } from "@/lib/utils/json";
import { type Field, findFields } from "./fields";

/** What one chunk of a reply holds of one tool call. */
export type CallPiece = {
  /** The same for all pieces of a call. */
  key: string;
  id?: string;
  /** The call's name as far as it has come, if this piece has some of it. */
  name?: string;
  nameField?: Field;
  /** The next part of the arguments' text. */
  fragment?: Field;
  /** All the arguments, as text or as an object. */
  whole?: Field;
  /** Whether the call is complete with this piece. */
  isLast?: boolean;
};

/** Finds the pieces in each chunk of one reply. A reply that is not streamed is a single chunk. */
export type PieceFinder = (chunk: JsonObject) => CallPiece[];

const fieldAt = (owner: Json, path: string): Field | undefined => findFields(owner, [path])[0];

function named(call: Json, idKey = "id"): Pick<CallPiece, "id" | "name" | "nameField"> {
  const name = textAt(call, "name") || undefined;
  return { id: textAt(call, idKey), name, nameField: fieldAt(call, "name") };
}

function wholeCall(call: Json, key: string, argumentsKey: string, idKey?: string): CallPiece {
  return { key, ...named(call, idKey), whole: fieldAt(call, argumentsKey), isLast: true };
}

/** Servers differ in how they number and split calls, so the usual assembler says which call a delta is of. */
function createChoiceFinder(prefix: string): (choice: Json) => CallPiece[] {
  const keys = new Set<string>();
  let latest: { call?: number; name?: string } | undefined;
  const assembler = createCallAssembler(
    new PartialReply([], (delta) => {
      latest = delta;
    }),
  );

  function pieceOf(delta: Json): CallPiece[] {
    latest = undefined;
    assembler.add(delta);
    const { call, name } = latest ?? ({} as NonNullable<typeof latest>);
    if (call === undefined) return [];
    const key = `${prefix} ${call}`;
    keys.add(key);
    const nameField = fieldAt(delta, "function.name");
    const fragment = fieldAt(delta, "function.arguments");
    return [{ key, id: textAt(delta, "id"), name, nameField, fragment }];
  }

  const callsIn = (message?: Json): Json[] => {
    const legacy = valueAt(message, "function_call");
    return legacy ? [{ function: legacy }] : listAt(message, "tool_calls");
  };

  return (choice) => [
    ...callsIn(valueAt(choice, "delta")).flatMap(pieceOf),
    ...callsIn(valueAt(choice, "message")).map((call, index) => ({
      ...wholeCall(valueAt(call, "function") ?? null, `${prefix} whole ${index}`, "arguments"),
      id: textAt(call, "id"),
    })),
    ...(textAt(choice, "finish_reason") ? [...keys].map((key) => ({ key, isLast: true })) : []),
  ];
}

function createChatFinder(): PieceFinder {
  const choices = new Map<string, ReturnType<typeof createChoiceFinder>>();
  return (chunk) =>
    listAt(chunk, "choices").flatMap((choice) => {
      const index = asText(valueAt(choice, "index") ?? 0);
      const find = choices.get(index) ?? createChoiceFinder(index);
      choices.set(index, find);
      return find(choice);
    });
}

const isResponsesCall = (item?: Json): item is JsonObject =>
  ["function_call", "custom_tool_call"].includes(textAt(item, "type"));

function findResponsesPieces(chunk: JsonObject): CallPiece[] {
  const { type, item, output_index: index, item_id: itemId } = chunk;
  // Servers that imitate this API leave out the index and some ids.
  const key = asText(index ?? itemId ?? valueAt(item, "id") ?? valueAt(item, "call_id") ?? "");
  if (isResponsesCall(item)) {
    if (type === "response.output_item.done") return [wholeCall(item, key, "arguments", "call_id")];
    return [{ key, ...named(item, "call_id"), fragment: fieldAt(item, "arguments") }];
  }
  if (type === "response.function_call_arguments.delta") {
    return [{ key, fragment: fieldAt(chunk, "delta") }];
  }
  if (type === "response.function_call_arguments.done") {
    return [{ key, ...named(chunk, "call_id"), whole: fieldAt(chunk, "arguments") }];
  }
  // The last event repeats every call.
  return listAt(chunk.response ?? chunk, "output")
    .filter(isResponsesCall)
    .map((call, at) => wholeCall(call, `${type} ${at}`, "arguments", "call_id"));
}

function findAnthropicPieces(chunk: JsonObject): CallPiece[] {
  const { type, content_block: block, index = "" } = chunk;
  const key = asText(index);
  if (isObject(block) && block.type === "tool_use") {
    // Some servers send the whole input here, where Anthropic sends an empty one.
    const hasInput = Object.keys(block.input ?? {}).length > 0;
    return [{ key, ...named(block), whole: hasInput ? fieldAt(block, "input") : undefined }];
  }
  const fragment = fieldAt(chunk, "delta.partial_json");
  if (fragment || type === "content_block_stop") return [{ key, fragment, isLast: !fragment }];
  return findFields(chunk.message ?? chunk, ["content.*.type=tool_use"]).map(({ value }, at) =>
    wholeCall(value, `whole ${at}`, "input"),
  );
}

function createGeminiFinder(): PieceFinder {
  let count = 0;
  return (chunk) =>
    findFields(chunk, ["candidates.*.content.parts.*.functionCall"]).map(({ value }) =>
      wholeCall(value, `${count++}`, "args"),
    );
}

export const PIECE_FINDERS: Record<WireFormat, () => PieceFinder> = {
  chat: createChatFinder,
  responses: () => findResponsesPieces,
  anthropic: () => findAnthropicPieces,
  gemini: createGeminiFinder,
};
