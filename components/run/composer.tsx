import { ArrowUp, RotateCw, Square } from "lucide-react";
import { type ClipboardEvent, type KeyboardEvent, type ReactNode, useState } from "react";
import { KEYS, keysOf } from "@/components/keyboard/keys";
import { useCommandTarget } from "@/components/keyboard/use-command";
import { looksLikeTranscript, offerTranscripts } from "@/components/transcripts/offer";
import { Button } from "@/components/ui/button";
import { Spinner } from "@/components/ui/spinner";

type Props = {
  followUp: boolean;
  starting: boolean;
  /** Resolves with whether a run started; if none did, the text stays. */
  onAsk: (prompt: string) => Promise<boolean>;
  onTryAgain?: () => void;
  /** Given while a run is going. */
  onStop?: () => void;
};

export function Composer({ followUp, starting, onAsk, onTryAgain, onStop }: Props): ReactNode {
  const [text, setText] = useState("");
  const box = useCommandTarget<HTMLTextAreaElement>("ask");
  const prompt = text.trim();

  async function ask(): Promise<void> {
    if (!prompt || starting || onStop) return;
    if (await onAsk(prompt)) setText((now) => (now === text ? "" : now));
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
    // With nothing typed, Ctrl+Enter is left to the workbench, which tries again.
    if (!prompt && keysOf(event) === KEYS.run) return;
    event.preventDefault();
    ask();
  }

  function onPaste(event: ClipboardEvent): void {
    const pasted = event.clipboardData.getData("text/plain");
    if (text || !looksLikeTranscript(pasted)) return;
    event.preventDefault();
    offerTranscripts({ text: pasted });
  }

  return (
    <div className="flex flex-wrap items-end justify-end gap-1.5 rounded-lg border border-line-strong bg-surface p-1.5 has-[textarea:focus]:border-accent has-[textarea:focus]:ring-1 has-[textarea:focus]:ring-accent">
      <textarea
        ref={box}
        aria-label="Question"
        rows={1}
        placeholder={followUp ? "Ask a follow-up…" : "Ask something that needs a tool…"}
        value={text}
        onChange={({ target }) => setText(target.value)}
        onKeyDown={onKeyDown}
        onPaste={onPaste}
        className="field-sizing-content max-h-40 min-w-0 grow basis-32 resize-none px-1.5 py-1 outline-none placeholder:text-faint"
      />
      {onTryAgain && !onStop && !prompt && (
        <Button
          variant="ghost"
          title="Ask the last question again, with your edits"
          onClick={onTryAgain}
        >
          <RotateCw />
          Try again
        </Button>
      )}
      {onStop ? (
        <StopButton onStop={onStop} />
      ) : (
        <Button variant="primary" disabled={!prompt || starting} onClick={ask}>
          {starting ? <Spinner label="Starting" /> : <ArrowUp />}
          Run
        </Button>
      )}
    </div>
  );
}

export function StopButton({ onStop }: { onStop: () => void }): ReactNode {
  return (
    <Button variant="danger" onClick={onStop}>
      <Square className="size-2.5! fill-current" />
      Stop
    </Button>
  );
}
