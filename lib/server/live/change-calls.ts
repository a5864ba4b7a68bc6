import { createParser } from "eventsource-parser";
import type { Json } from "@/lib/domain/json";
import type { WireFormat } from "@/lib/models/providers";
import { asText, isObject, parseJson, stringifyJson } from "@/lib/utils/json";
import type { ModelResponse } from "../recorder/middleware";
import { type CallPiece, PIECE_FINDERS } from "./call-pieces";
import { removeField, setField } from "./fields";

export type ReplyCall = {
  /** Empty if the provider gave none. */
  id: string;
  name: string;
  arguments: string;
  /** Whether the arguments travel as text. If not, new ones must be a JSON object. */
  holdsText: boolean;
};

type CallChange = Partial<Pick<ReplyCall, "name" | "arguments">>;

export type CallChanger = {
  /** Whether a call whose name starts like this might be changed. Other calls stream on without waiting. */
  mightChange: (nameSoFar: string) => boolean;
  /** Is asked once for each complete call. */
  change: (call: ReplyCall) => CallChange | undefined;
};

/** A chunk of the reply. Its text is written anew only if it has changed. */
type Chunk = { value?: Json; isChanged?: boolean };
type HeldPiece = CallPiece & { chunk: Chunk };

function assemble(pieces: CallPiece[]): ReplyCall {
  const whole = pieces.findLast((piece) => piece.whole)?.whole;
  const fragments = pieces.flatMap(({ fragment }) => (fragment ? [fragment.value ?? ""] : []));
  return {
    id: pieces.find(({ id }) => id)?.id ?? "",
    name: pieces.findLast(({ name }) => name)?.name ?? "",
    arguments: whole ? asText(whole.value) : fragments.map(asText).join(""),
    holdsText: whole ? typeof whole.value === "string" : fragments.length > 0,
  };
}

function writeChange(pieces: HeldPiece[], call: ReplyCall, change: CallChange): void {
  const firstNamed = pieces.find(({ nameField }) => nameField?.value);
  const lastFragment = pieces.findLast(({ fragment }) => fragment);
  for (const piece of pieces) {
    const { nameField, fragment, whole, chunk } = piece;
    if (change.name !== undefined && nameField?.value) {
      // A name that came in parts is sent whole with its first part, which every client reads rightly.
      if (piece === firstNamed || nameField.value === call.name) setField(nameField, change.name);
      else removeField(nameField);
      chunk.isChanged = true;
    }
    const text = change.arguments;
    if (text === undefined) continue;
    if (fragment) setField(fragment, piece === lastFragment ? text : "");
    if (whole) setField(whole, typeof whole.value === "string" ? text : (parseJson(text) ?? {}));
    chunk.isChanged = true;
  }
}

/** Collects each call's pieces, and changes them in place once the call is complete. */
function createCallEditor(format: WireFormat, { mightChange, change }: CallChanger) {
  const findPieces = PIECE_FINDERS[format]();
  const open = new Map<string, HeldPiece[]>();
  const passing = new Set<string>();
  const changes = new Map<string, CallChange | undefined>();

  function finish(key: string): void {
    const pieces = open.get(key) ?? [];
    open.delete(key);
    const call = assemble(pieces);
    if (!call.name) return;
    // The Responses API sends each call a second time, which must get the same change.
    const identity = format === "responses" ? `${call.id} ${call.name}` : key;
    if (!changes.has(identity)) changes.set(identity, change(call));
    const wanted = changes.get(identity);
    if (wanted) writeChange(pieces, call, wanted);
  }

  return {
    add(chunk: Chunk): void {
      for (const piece of [chunk.value].flat().filter(isObject).flatMap(findPieces)) {
        const { key, name, isLast } = piece;
        if (name && !mightChange(name)) passing.add(key);
        if (passing.has(key)) open.delete(key);
        else if (open.has(key)) open.get(key)?.push({ ...piece, chunk });
        else open.set(key, [{ ...piece, chunk }]);
        if (isLast) finish(key);
      }
    },
    isWaiting: (): boolean => open.size > 0,
    end(): void {
      for (const key of open.keys()) finish(key);
    },
  };
}

type CallEditor = ReturnType<typeof createCallEditor>;
type Body = ModelResponse["body"];

async function* editWhole(body: Body, editor: CallEditor): AsyncGenerator<Uint8Array> {
  const chunks: Uint8Array[] = [];
  try {
    for await (const bytes of body) chunks.push(bytes);
  } catch (error) {
    yield* chunks;
    throw error;
  }
  const bytes = Buffer.concat(chunks);
  const chunk: Chunk = { value: parseJson(bytes.toString()) };
  editor.add(chunk);
  editor.end();
  yield chunk.isChanged ? Buffer.from(stringifyJson(chunk.value)) : bytes;
}

/** Events wait only while a call that might change is incomplete, and keep their order. */
async function* editStream(body: Body, editor: CallEditor): AsyncGenerator<Uint8Array> {
  const decoder = new TextDecoder();
  const waiting: (() => string)[] = [];
  let ready = "";

  function add(write: () => string): void {
    waiting.push(write);
    if (!editor.isWaiting()) for (const each of waiting.splice(0)) ready += each();
  }
  function* takeReady(): Generator<Uint8Array> {
    if (ready) yield Buffer.from(ready);
    ready = "";
  }

  const parser = createParser({
    // A comment only keeps the connection open, so it need not wait.
    onComment(comment) {
      ready += `: ${comment}\n\n`;
    },
    onEvent({ event, id, data }) {
      const chunk: Chunk = { value: parseJson(data) };
      editor.add(chunk);
      const head = (event ? `event: ${event}\n` : "") + (id ? `id: ${id}\n` : "");
      add(() => {
        const text = chunk.isChanged ? stringifyJson(chunk.value) : data;
        return `${head}data: ${text.replaceAll("\n", "\ndata: ")}\n\n`;
      });
    },
  });

  let failure: { error: unknown } | undefined;
  try {
    for await (const bytes of body) {
      parser.feed(decoder.decode(bytes, { stream: true }));
      yield* takeReady();
    }
    // The last event may lack its blank line.
    parser.feed("\n\n");
  } catch (error) {
    failure = { error };
  }
  editor.end();
  add(() => "");
  yield* takeReady();
  if (failure) throw failure.error;
}

/** Some servers send their events with another content type, and SDKs read them all the same. */
async function* editBody(
  { headers, body }: ModelResponse,
  editor: CallEditor,
): AsyncGenerator<Uint8Array> {
  const rest = (async function* () {
    yield* body;
  })();
  async function* startingWith(first: Uint8Array): AsyncGenerator<Uint8Array> {
    yield first;
    yield* rest;
  }
  for await (const first of rest) {
    const isStream =
      String(headers["content-type"]).includes("text/event-stream") ||
      /^\s*(data|event)?:/.test(Buffer.from(first.subarray(0, 16)).toString());
    yield* (isStream ? editStream : editWhole)(startingWith(first), editor);
  }
}

/** The same response, in which the model's tool calls are changed on their way. */
export function withCallsChanged(
  response: ModelResponse,
  format: WireFormat,
  changer: CallChanger,
): ModelResponse {
  if (response.status >= 300) return response;
  return { ...response, body: editBody(response, createCallEditor(format, changer)) };
}
