import { type ReactNode, useState } from "react";
import { ToolSelect } from "@/components/guards/tool-select";
import { Button } from "@/components/ui/button";
import { Checkbox } from "@/components/ui/checkbox";
import { Field } from "@/components/ui/field";
import { Textarea } from "@/components/ui/input";
import { asText, fromText } from "@/lib/utils/json";
import type { CaseTool } from "./case-form";
import type { PastCall } from "./past-messages";

/** More than fits on one line. */
const LINE = 300;

/** Without a call, `onChange` removes it. */
type Props = { call: PastCall; tools: CaseTool[]; onChange: (call?: PastCall) => void };

/** An earlier call and its result: one line, which opens to be edited. */
export function PastCallFields({ call, tools, onChange }: Props): ReactNode {
  // Kept as typed, since JSON would lose its spaces on each key.
  const [result, setResult] = useState(() => asText(call.content));
  const [isOpen, setOpen] = useState(result === "");
  return (
    <details
      open={isOpen}
      className="min-w-0 pr-8.5 pl-4"
      onToggle={({ currentTarget }) => setOpen(currentTarget.open)}
    >
      <summary className="truncate py-1 font-mono text-muted text-xs">
        {call.name} {call.arguments.slice(0, LINE)}{" "}
        <span className="text-faint">→ {result.slice(0, LINE)}</span>
      </summary>
      {isOpen && (
        <div className="grid gap-2 py-1.5 sm:grid-cols-[13rem_1fr]">
          <Field label="The model called">
            <ToolSelect
              className="font-mono text-xs"
              tools={tools}
              value={call.name}
              onChange={(name = "") => onChange({ ...call, name })}
            />
          </Field>
          <Field label="With the arguments">
            <Textarea
              code
              className="max-h-32 py-1!"
              value={call.arguments}
              onChange={({ target }) => onChange({ ...call, arguments: target.value })}
            />
          </Field>
          <Field label="The tool returned" className="col-span-full">
            <Textarea
              code
              placeholder="JSON or text"
              className="max-h-40 py-1!"
              value={result}
              onChange={({ target }) => {
                setResult(target.value);
                onChange({ ...call, content: fromText(target.value) });
              }}
            />
          </Field>
          <div className="col-span-full flex items-center justify-between">
            <Checkbox
              label="As an error"
              checked={call.isError}
              onChange={(isError) => onChange({ ...call, isError })}
            />
            <Button size="sm" variant="ghost" onClick={() => onChange()}>
              Remove this call
            </Button>
          </div>
        </div>
      )}
    </details>
  );
}
