import { MODEL_TIMEOUT_MS } from "@/lib/domain/guard-presets";
import { LIMITS } from "@/lib/domain/limits";
import type { Delta, ModelSettings } from "@/lib/domain/model";
import { plural } from "@/lib/utils/phrases";
import type { Draft } from "./draft";

/** Past this, `setTimeout` fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;
/** Of a reply that was cut, enough is kept to see what the model was repeating. */
const KEPT_PARTS = 20;
const KEPT_CHARACTERS = 20_000;

export type SilenceWatch = {
  /** Aborts once the provider has sent nothing for the whole timeout. */
  signal: AbortSignal;
  /** Starts the wait again. Keep-alive comments count, since providers send them while a model thinks. */
  onBytes: () => void;
  /** Stops watching, and fails the draft if the silence came before the end of the reply. */
  end: (draft: Draft) => void;
};

export function watchSilence({ timeoutMs = MODEL_TIMEOUT_MS }: ModelSettings): SilenceWatch {
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(), Math.min(timeoutMs, LONGEST_TIMER_MS));
  let hasAnswered = false;
  return {
    signal: controller.signal,
    onBytes() {
      hasAnswered = true;
      timer.refresh();
    },
    end(draft) {
      clearTimeout(timer);
      if (!controller.signal.aborted || draft.finish) return;
      const when = hasAnswered ? "in the middle of its reply" : "before its reply began";
      const message = `The provider timed out: it was silent for ${timeoutMs / 1000} s ${when}.`;
      draft.error = { kind: "timeout", message, retryable: true };
    },
  };
}

export function failAsEndless(draft: Draft, limit: string): void {
  const message = `The model's reply did not end, so it was cut off at the limit of ${limit}.`;
  draft.error ??= { kind: "endless-reply", message, retryable: false };
}

/** An empty draft that passes deltas on until the reply is too long, and then fails. */
export function openDraft(notices: Draft["notices"], onDelta: (delta: Delta) => void): Draft {
  let characters = 0;
  const draft: Draft = {
    parts: [],
    notices,
    onDelta(delta) {
      characters += delta.text.length;
      if (characters > LIMITS.replyCharacters) {
        failAsEndless(draft, plural(LIMITS.replyCharacters, "character"));
      } else if ((delta.call ?? 0) >= LIMITS.replyCalls) {
        failAsEndless(draft, plural(LIMITS.replyCalls, "call"));
      } else onDelta(delta);
    },
  };
  return draft;
}

export function shortenIfEndless(draft: Draft): void {
  if (draft.error?.kind !== "endless-reply") return;
  draft.parts = draft.parts.slice(0, KEPT_PARTS);
  for (const part of draft.parts) {
    if (part.text.length > KEPT_CHARACTERS) part.text = `${part.text.slice(0, KEPT_CHARACTERS)}…`;
    part.state = undefined;
  }
}
