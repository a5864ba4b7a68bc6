import { create } from "zustand";
import { firstBytesOf } from "@/components/file-import/read-files";
import { blankFences } from "@/lib/domain/pasted-text";

export type Offer = { text: string; files: File[] };

/** Set while the dialog that imports transcripts is open. Any page of a project can open it. */
export const useOffer = create<{ offer?: Offer }>(() => ({}));

export function offerTranscripts(offer: Partial<Offer> = {}): void {
  useOffer.setState({ offer: { text: "", files: [], ...offer } });
}

/** Enough to get past a long list of tools to the first message. */
const OPENING = 2 ** 20;
const SIGNS_OF_CONVERSATION = [
  /"role\\?"\s*:\s*\\?"(?:user|assistant|model|tool)\\?"|"function_call_output"/,
  /"resourceSpans"\s*:/,
  // LangChain's messages have a class name or a type where others have a role.
  /"(?:Human|AI)Message(?:Chunk)?"\s*\]|"type"\s*:\s*"(?:human|ai)"|\[\s*"human"\s*,\s*"[^"]*"\s*\]\s*[,\]]/,
  // A run of LangSmith, and an observation of Langfuse.
  /"run_type"\s*:|"(?:parentObservationId|parent_observation_id)"\s*:|"type"\s*:\s*"GENERATION"/,
  // Codex.
  /"type"\s*:\s*"(?:session_meta|thread\.started)"/,
];

export function looksLikeTranscript(text: string): boolean {
  const opening = blankFences(text.slice(0, OPENING));
  return (
    /^\s*[[{](?!\s*"format":\s*"whetstone-)/.test(opening) &&
    SIGNS_OF_CONVERSATION.some((sign) => sign.test(opening))
  );
}

/** Offers what was pasted or dropped if it is a transcript, and says whether it was. */
export async function divertTranscripts(given: Partial<Offer>): Promise<boolean> {
  const [file] = given.files ?? [];
  const opening = given.text ?? (file && (await firstBytesOf(file, OPENING)));
  if (!looksLikeTranscript(opening ?? "")) return false;
  offerTranscripts(given);
  return true;
}
