import type { LanguageModelV3Usage } from "@ai-sdk/provider";
import type { JsonObject } from "@/lib/domain/json";
import type { Delta, Finish, ModelError } from "@/lib/domain/model";
import type { Notice } from "@/lib/domain/notice";

export type DraftCall = {
  type: "call";
  /** Empty when the provider gave none. */
  id: string;
  name: string;
  text: string;
  /** The provider said that more arguments would follow. */
  unfinished?: boolean;
  /** The error that the provider sent in place of this call. */
  rejected?: string;
  state?: JsonObject;
};
export type DraftText = { type: "text" | "reasoning"; text: string; state?: JsonObject };

/** With the code `tool_use_failed`, Groq adds what the model generated. */
export type ProviderError = ModelError & { generation?: string };

/** A reply while it arrives, still in the provider's names and ids. */
export type Draft = {
  parts: (DraftText | DraftCall)[];
  finish?: Finish;
  rawFinish?: string;
  usage?: LanguageModelV3Usage;
  error?: ProviderError;
  notices: Notice[];
  onDelta: (delta: Delta) => void;
};

/** Each kind is named once a step, however many chunks showed it. */
export function noteQuirk(draft: Pick<Draft, "notices">, kind: string, message: string): void {
  if (draft.notices.some((notice) => notice.kind === kind)) return;
  draft.notices.push({ from: "quirk", kind, message });
}

export function callsOf(draft: Draft): DraftCall[] {
  return draft.parts.filter((part) => part.type === "call");
}

/** The first failure is the cause; those after it only follow from it. */
export function failInStream(draft: Draft, error: ModelError): void {
  if (draft.error) return;
  draft.error = error;
  noteQuirk(draft, "error-in-stream", "The server answered 200, then failed inside the stream.");
}
