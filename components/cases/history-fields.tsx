import { X } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { Textarea } from "@/components/ui/input";
import type { Message } from "@/lib/domain/message";
import { asText } from "@/lib/utils/json";

/** More than fits on one line. */
const LINE = 300;

export const EMPTY_TURN: Message[] = [
  { role: "user", text: "" },
  { role: "assistant", parts: [{ type: "text", text: "" }] },
];

/** A turn is removed as a whole, so that no call is left without its result. */
function withoutTurn(history: Message[], start: number): Message[] {
  const next = history.findIndex(({ role }, at) => at > start && role === "user");
  return history.toSpliced(start, (next < 0 ? history.length : next) - start);
}

type Props = { label: string; history: Message[]; onChange: (history: Message[]) => void };

/** Words can be edited. Calls and their results, which come from runs and files, are only shown. */
export function HistoryFields({ label, history, onChange }: Props): ReactNode {
  function said(speaker: string, text: string, changed: (text: string) => Message[]): ReactNode {
    return (
      <Field label={speaker} className="grow">
        <Textarea
          required
          className="max-h-32"
          value={text}
          onChange={({ target }) => onChange(changed(target.value))}
        />
      </Field>
    );
  }
  return (
    <fieldset
      aria-label={label}
      className="flex min-w-0 flex-col gap-2 rounded-lg border bg-canvas p-2.5"
    >
      {history.map((message, at) => {
        if (message.role === "tool") {
          return message.results.map(({ callId, name, content }) => (
            <details key={callId} className="min-w-0 pr-8.5 pl-4 font-mono text-faint text-xs">
              <summary className="truncate">
                {name} → {asText(content).slice(0, LINE)}
              </summary>
              <p className="wrap-anywhere max-h-40 overflow-y-auto whitespace-pre-wrap">
                {asText(content)}
              </p>
            </details>
          ));
        }
        if (message.role === "user") {
          return (
            <div key={at} className="flex items-end gap-1.5">
              {said("The user said", message.text, (text) =>
                history.with(at, { role: "user", text }),
              )}
              <IconButton
                label="Remove this turn"
                onClick={() => onChange(withoutTurn(history, at))}
              >
                <X />
              </IconButton>
            </div>
          );
        }
        return message.parts.map((part, index) => (
          <div key={`${at} ${index}`} className="pr-8.5 pl-4 empty:hidden">
            {part.type === "call" && (
              <p className="truncate font-mono text-muted text-xs">
                {part.name} {part.arguments}
              </p>
            )}
            {part.type === "text" &&
              said("The model replied", part.text, (text) =>
                history.with(at, {
                  ...message,
                  parts: message.parts.with(index, { type: "text", text }),
                }),
              )}
          </div>
        ));
      })}
    </fieldset>
  );
}
