import { toFinish } from "@/lib/domain/finish-reason";
import type { Json, JsonObject } from "@/lib/domain/json";
import { LIMITS } from "@/lib/domain/limits";
import type { Delta, Finish, ModelError } from "@/lib/domain/model";
import type { Notice } from "@/lib/domain/notice";
import { stringifyJson } from "@/lib/utils/json";
import { plural } from "@/lib/utils/phrases";
import { classifyError, describesRejectedCall, type ProviderError } from "../classify-error";
import { describeSearchBlock } from "../tool-search";
import type { TokenCounts } from "../usage";

/** Of a reply that is too long, enough is kept to show what the model was repeating. */
const KEPT_PARTS = 20;
const KEPT_CHARACTERS = 20_000;

export type PartialCall = {
  type: "call";
  /** Empty when the provider gave none. */
  id: string;
  name: string;
  /** The arguments, exactly as the model wrote them. */
  text: string;
  /** Its place among the calls of the reply. */
  position?: number;
  /** The error that the provider sent in place of this call. */
  rejected?: string;
  state?: JsonObject;
};

/** `state` goes back to the AI SDK as the part's `providerOptions`, so it uses the SDK's field names. */
export type PartialText = { type: "text" | "reasoning"; text: string; state?: JsonObject };

export type PartialPart = PartialText | PartialCall;

/** Adds the chunks of one API's stream to a reply. `sawDone` is whether the stream ended with `[DONE]`. */
export type ChunkReader = { read: (chunk: JsonObject) => void; end?: (sawDone: boolean) => void };

/** A model's reply while it streams, with the provider's tool names and call ids. */
export class PartialReply {
  parts: PartialPart[] = [];
  finish?: Finish;
  rawFinish?: string;
  usage?: TokenCounts;
  error?: ProviderError;
  /** Gemini paused a long reply. The same request with this token gets the rest. */
  continuationToken?: string;
  /** In the Responses API, a later request may name this in place of the history. */
  responseId?: string;
  /** Names the server's software, where a Chat Completions server gives one. */
  fingerprint?: string;
  /** Chat Completions' `logprobs.content`. */
  logprobs: Json[] = [];
  private callCount = 0;
  private characterCount = 0;

  constructor(
    public notices: Notice[],
    private readonly listener: (delta: Delta) => void,
  ) {}

  get calls(): PartialCall[] {
    return this.parts.filter((part) => part.type === "call");
  }

  /** Passes a delta on, unless it makes the reply too long. */
  onDelta(delta: Delta): void {
    this.characterCount += delta.text.length;
    if (this.characterCount > LIMITS.replyCharacters) {
      this.failAsTooLong(plural(LIMITS.replyCharacters, "character"));
    } else if ((delta.call ?? 0) >= LIMITS.replyCalls) {
      this.failAsTooLong(plural(LIMITS.replyCalls, "call"));
    } else this.listener(delta);
  }

  startText(type: PartialText["type"], state?: JsonObject): PartialText {
    const part = { type, text: "", state };
    this.parts.push(part);
    return part;
  }

  startCall(id: string, name: string, state?: JsonObject): PartialCall {
    const call = { type: "call" as const, id, name, text: "", position: this.callCount++, state };
    this.parts.push(call);
    this.onDelta({ part: "arguments", text: "", call: call.position, name });
    return call;
  }

  /** Shows a step of the provider's own tool search, and keeps it in its place to be sent back. */
  addSearchBlock(searchBlock: JsonObject): void {
    this.startText("reasoning", { searchBlock });
    const message = describeSearchBlock(searchBlock);
    this.notices.push({ from: "quirk", kind: "tool-search", message });
  }

  append(part: PartialPart | undefined, text: string): void {
    if (!part || !text) return;
    part.text += text;
    if (part.type !== "call") this.onDelta({ part: part.type, text });
    else this.onDelta({ part: "arguments", text, call: part.position, name: part.name });
  }

  setFinishReason(reason: string): void {
    if (!reason) return;
    this.finish = toFinish(reason);
    this.rawFinish = reason;
  }

  /** Each kind of quirk is reported once a step, however many chunks showed it. */
  noteQuirk(kind: string, message: string): void {
    if (this.notices.some((notice) => notice.kind === kind)) return;
    this.notices.push({ from: "quirk", kind, message });
  }

  /** Keeps the first error, since later ones are only its consequences. */
  failInStream(error: ModelError): void {
    if (this.error) return;
    this.error = error;
    this.noteQuirk("error-in-stream", "The server answered 200, then failed inside the stream.");
  }

  /** Some finish reasons say that the reply's calls are invalid, and must not run. */
  failIfCallRejected(reason: string): void {
    if (!describesRejectedCall(reason)) return;
    this.failInStream(classifyError({ body: `The model stopped with ${reason}.` }));
  }

  failAsWrongFormat(chunk: JsonObject): void {
    const message = `The server's reply does not follow this provider's API. It sent: ${stringifyJson(chunk)}`;
    this.error ??= { kind: "server", message, retryable: false };
  }

  failAsTooLong(limit: string): void {
    const message = `The model's reply did not end, so it was cut off at the limit of ${limit}.`;
    this.error ??= { kind: "endless-reply", message, retryable: false };
  }

  truncateIfTooLong(): void {
    if (this.error?.kind !== "endless-reply") return;
    this.parts = this.parts.slice(0, KEPT_PARTS);
    for (const part of this.parts) {
      if (part.text.length > KEPT_CHARACTERS) part.text = `${part.text.slice(0, KEPT_CHARACTERS)}…`;
      part.state = undefined;
    }
  }
}
