import { Wrench, X } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { Textarea } from "@/components/ui/input";
import type { CallPart, Message } from "@/lib/domain/message";
import type { CaseTool } from "./case-form";
import { PastCallFields } from "./past-call-fields";
import { withCallAdded, withCallChanged, withoutTurn } from "./past-messages";

type Props = {
  label: string;
  history: Message[];
  tools: CaseTool[];
  onChange: (history: Message[]) => void;
};

export function HistoryFields({ label, history, tools, onChange }: Props): ReactNode {
  const results = history.flatMap((message) => (message.role === "tool" ? message.results : []));
  const [firstTool] = tools;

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

  function called({ id, name, arguments: given }: CallPart): ReactNode {
    const { content = "", isError = false } = results.find(({ callId }) => callId === id) ?? {};
    return (
      <PastCallFields
        key={id}
        tools={tools}
        call={{ name, arguments: given, content, isError }}
        onChange={(call) => onChange(withCallChanged(history, id, call))}
      />
    );
  }

  return (
    <fieldset
      aria-label={label}
      className="flex min-w-0 flex-col gap-2 rounded-lg border bg-canvas p-2.5"
    >
      {history.flatMap((message, at) => {
        if (message.role === "tool") return [];
        if (message.role === "user") {
          return (
            <div key={at} className="flex items-end gap-1.5">
              {said("The user said", message.text, (text) =>
                history.with(at, { role: "user", text }),
              )}
              <IconButton
                label="Add an earlier call"
                disabled={!firstTool}
                onClick={() => firstTool && onChange(withCallAdded(history, at, firstTool.id))}
              >
                <Wrench />
              </IconButton>
              <IconButton
                label="Remove this turn"
                onClick={() => onChange(withoutTurn(history, at))}
              >
                <X />
              </IconButton>
            </div>
          );
        }
        return message.parts.map((part, index) =>
          part.type === "call"
            ? called(part)
            : part.type === "text" && (
                <div key={`${at} ${index}`} className="pr-8.5 pl-4">
                  {said("The model replied", part.text, (text) =>
                    history.with(at, {
                      ...message,
                      parts: message.parts.with(index, { type: "text", text }),
                    }),
                  )}
                </div>
              ),
        );
      })}
    </fieldset>
  );
}
