import type { Json } from "@/lib/domain/json";
import { asText } from "@/lib/utils/json";
import type {
  CallPiece,
  Format,
  Period,
  StepFacts,
  TranscriptPiece,
} from "../transcripts/transcript";

export type Attributes = Map<string, Json>;

type SpanHead = {
  traceId: string;
  id: string;
  parentId: string;
  period?: Period;
  /** Set if the span failed. */
  error?: string;
};

/** A span as it was sent, before any convention is applied to it. */
export type RawSpan = SpanHead & {
  name: string;
  attributes: Attributes;
  events?: { name: string; attributes: Attributes }[];
  /** The sender reached its limit on the number of attributes. */
  hasDroppedAttributes?: boolean;
};

/** One request to a model, and its reply. */
export type ModelSpan = SpanHead & {
  kind: "model";
  format: Format;
  model?: string;
  tools?: Json;
  system: TranscriptPiece[];
  /** The request's messages up to the end of the model's last reply. */
  history: TranscriptPiece[];
  /** The rest of the request: tool results, or a question. */
  input: TranscriptPiece[];
  reply: TranscriptPiece[];
  facts: Pick<StepFacts, "finish" | "usage">;
  /** Equal to the `replyKey` of the request that this one follows. Unset for a first request. */
  historyKey?: string;
  replyKey?: string;
};

export type ToolSpan = SpanHead & {
  kind: "tool";
  format: Format;
  callId: string;
  name: string;
  input?: Json;
  output?: Json;
};

export type Span = ModelSpan | ToolSpan;

export const spanKey = ({ traceId, id }: SpanHead): string => `${traceId} ${id}`;

export const callsIn = (pieces: TranscriptPiece[]): CallPiece[] =>
  pieces.filter((piece) => piece.type === "call");

/** For comparing arguments that two libraries wrote with different spacing. */
export const argumentsText = (input: Json | undefined): string =>
  asText(input ?? "").replace(/\s+/g, "");

export function periodBetween(from: number, to: number): Period | undefined {
  return from > 0 && to >= from ? { from, to } : undefined;
}

/** Milliseconds since 1970. Exports leave the zone out of a time in UTC. */
export function timeOf(written: Json | undefined): number {
  if (typeof written !== "string") return typeof written === "number" ? written : 0;
  return Date.parse(/(Z|[+-]\d\d:?\d\d)$/i.test(written) ? written : `${written}Z`);
}
