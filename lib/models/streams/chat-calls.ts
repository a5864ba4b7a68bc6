import type { Json } from "@/lib/domain/json";
import { asText, isObject, parseJson, stringifyJson, textAt, valueAt } from "@/lib/utils/json";
import type { PartialCall, PartialReply } from "./partial-reply";

type StreamingCall = PartialCall & { fragments: string[] };
type CallDelta = { index?: number; id: string; name: string; text: string };

type CallAssembler = { add: (delta: Json) => void; finish: () => PartialCall[] };

/** Assembles calls from `tool_calls` deltas. Servers differ in how they number, name and repeat them. */
export function createCallAssembler(reply: PartialReply): CallAssembler {
  const calls: StreamingCall[] = [];
  const byId = new Map<string, StreamingCall>();
  const byIndex = new Map<number, StreamingCall>();

  /** Matches by id, then by index, then takes the latest call. Undefined if the delta starts a new call. */
  function findCall({ index, id, name, text }: CallDelta): StreamingCall | undefined {
    const atIndex = index === undefined ? calls.at(-1) : byIndex.get(index);
    const sameId = atIndex?.id === id ? atIndex : byId.get(id);
    if (id && sameId) {
      const startsAnother = name && (!atIndex || (name !== sameId.name && isComplete(sameId.text)));
      return startsAnother ? undefined : sameId;
    }
    if (!atIndex || !name || !atIndex.name) return atIndex;
    if (id && atIndex.id) {
      // Some servers make up a fresh id for every fragment of one call.
      const continues = atIndex.text && text && !text.trimStart().startsWith("{");
      return continues && name === atIndex.name && !isComplete(atIndex.text) ? atIndex : undefined;
    }
    if (!atIndex.text) return name === atIndex.name || index !== undefined ? atIndex : undefined;
    const isNext = name !== atIndex.name || (text.trim() !== "" && text !== atIndex.text);
    return isNext && isComplete(atIndex.text) ? undefined : atIndex;
  }

  function startCall({ index }: CallDelta): StreamingCall {
    if (index === undefined) {
      reply.noteQuirk("missing-index", "Calls came without an index; they were matched by id.");
    } else if (byIndex.has(index)) {
      reply.noteQuirk(
        "reused-index",
        `Several calls came with index ${index}; they were read as separate calls.`,
      );
    }
    const empty = { id: "", name: "", text: "", fragments: [] };
    const call: StreamingCall = { type: "call", ...empty, position: calls.length };
    calls.push(call);
    return call;
  }

  function addName(call: StreamingCall, name: string): void {
    if (!name || name === call.name) return;
    if (call.name) {
      reply.noteQuirk("split-name", "A call's name came in pieces.");
    } else if (call.text) {
      reply.noteQuirk("late-name", "A call's name came after its arguments had begun.");
    }
    call.name = name.startsWith(call.name) ? name : call.name + name;
  }

  function add(delta: Json): void {
    const index = valueAt(delta, "index");
    const written = valueAt(delta, "function", "arguments") ?? "";
    const piece: CallDelta = {
      index: typeof index === "number" ? index : undefined,
      id: asText(valueAt(delta, "id") ?? "").trim(),
      name: textAt(delta, "function", "name"),
      text: asText(written),
    };
    const extra = valueAt(delta, "extra_content");
    if (!piece.id && !piece.name && !piece.text && !extra) return;
    if (typeof written !== "string") {
      reply.noteQuirk("object-arguments", "Arguments came as a JSON value instead of a string.");
    }
    const call = findCall(piece) ?? startCall(piece);
    call.id ||= piece.id;
    if (piece.id) byId.set(piece.id, call);
    if (piece.index !== undefined) byIndex.set(piece.index, call);
    addName(call, piece.name);
    if (extra) {
      call.state = { openaiCompatible: { extra_content: extra } };
      if (!piece.name)
        reply.noteQuirk("detached-signature", "A thought signature came in its own chunk.");
    }
    if (piece.text) call.fragments.push(piece.text);
    call.text += piece.text;
    const name = call.name || undefined;
    reply.onDelta({ part: "arguments", text: piece.text, call: call.position, name });
  }

  function finish(): PartialCall[] {
    for (const call of calls) {
      const once = withoutRepeats(call);
      if (once === undefined) continue;
      call.text = once;
      reply.noteQuirk("resent-arguments", "Arguments were sent again rather than continued.");
    }
    return calls;
  }

  return { add, finish };
}

function isComplete(text: string): boolean {
  return text.trimEnd().endsWith("}") && isObject(parseJson(text));
}

/** Detects arguments that were sent twice. If the joined fragments are valid JSON, nothing was repeated. */
function withoutRepeats({ text, fragments }: StreamingCall): string | undefined {
  const last = fragments.at(-1);
  if (!last || fragments.length < 2 || isComplete(text)) return undefined;
  // An opening "{}" is some servers' placeholder for arguments still to come.
  if (fragments[0] === "{}" && isComplete(text.slice(2))) return text.slice(2);
  if (!isComplete(last)) return undefined;
  const before = fragments.slice(0, -1);
  const joined = before.join("");
  const isCopy = stringifyJson(parseJson(joined)) === stringifyJson(parseJson(last));
  const isCumulative = before.every((fragment) => last.startsWith(fragment));
  return isCopy || isCumulative ? last : undefined;
}
