import type { Json, JsonObject } from "@/lib/domain/json";
import { LIMITS } from "@/lib/domain/limits";
import type { Finish, Provider, Usage } from "@/lib/domain/model";

/** Room for the envelope around arguments, results and schemas that are within the limit. */
export const MAX_DEPTH = 4 * LIMITS.nesting;

/** Milliseconds since 1970. */
export type Period = { from: number; to: number };

export type CallPiece = {
  type: "call";
  id: string;
  name: string;
  /** As text where the model wrote text. Left out if they were not recorded. */
  input?: Json;
};

export type ResultPiece = {
  type: "result";
  id: string;
  name?: string;
  /** Left out if it was not recorded. */
  content?: Json;
  /** Set only where the transcript itself says so. */
  isError?: boolean;
  period?: Period;
  /** It was stored with its call, so further calls of the same step may follow it. */
  inline?: boolean;
  /**
   * Where its API wants it. By default that is before any other message that follows the call's
   * reply. Chat Completions does not even allow a second message of that reply in between.
   */
  placement?: "anywhere" | "after-its-message";
};

export type Speaker = "system" | "user" | "text";

type TextPiece = {
  type: Speaker | "reasoning";
  text: string;
  /** It was sent together with tool results, and so is no new question. */
  besideResult?: boolean;
};

/** Content that was not read. */
export type UnreadPiece = {
  type: "unread";
  /** Names its kind, and never quotes it: "content of the type `hologram`". */
  what: string;
  /** Its kind is known and left out on purpose, and it shows no failure. */
  isHarmless?: boolean;
};

export type StepFacts = { finish?: Finish; usage?: Usage; period?: Period; error?: string };

/** The common form that every format is converted to, in chronological order. */
export type TranscriptPiece =
  | TextPiece
  | UnreadPiece
  | CallPiece
  | ResultPiece
  | { type: "step-start" | "message-start" }
  | ({ type: "step-facts" } & StepFacts);

export type Format = { label: string; provider: Provider };

/** Reads the parts of a message that only this format has, and gives nothing for any other. */
export type PartReader = Format & { read: (part: JsonObject) => TranscriptPiece[] | undefined };

export type Transcript = {
  format: Format;
  model?: string;
  /** The definitions, in any provider's shape. */
  tools?: Json;
  pieces: TranscriptPiece[];
  /** Set if it was read from one request. The pieces from `replyStart` on are those of the response. */
  request?: { body: Json; replyStart: number; responseId: string };
};

/** `place` is such as "line 7" or "item 3", and empty for the file as a whole. */
export type TranscriptRead = { place: string } & ({ transcript: Transcript } | { problem: string });
