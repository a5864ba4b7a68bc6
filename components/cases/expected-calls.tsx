import { Plus } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { flushSync } from "react-dom";
import { ToolSelect } from "@/components/guards/tool-select";
import { Button, RemoveButton } from "@/components/ui/button";
import { InlineCode } from "@/components/ui/inline-code";
import { Textarea } from "@/components/ui/input";
import { isLiteral } from "@/lib/domain/matchers";
import { parametersOf } from "@/lib/schema/parameters";
import { describeArguments } from "@/lib/schema/wanted-text";
import { AddMatcher } from "./add-matcher";
import { type CallForm, type CaseTool, callForm, readCall } from "./case-form";

function argumentsHint(tool?: CaseTool): string {
  const [first] = tool ? parametersOf(tool.inputSchema) : [];
  return first ? `Any arguments, or {"${first.path[0]}": …}` : "Any arguments";
}

type Shared = {
  tools: CaseTool[];
  /** Incomplete JSON is not reported while the user is still typing. */
  showErrors: boolean;
};

type RowProps = Shared & {
  call: CallForm;
  number: number;
  onChange: (call: CallForm) => void;
  onRemove: () => void;
};

function CallRow({ call, number, tools, showErrors, onChange, onRemove }: RowProps): ReactNode {
  const box = useRef<HTMLTextAreaElement>(null);
  const tool = tools.find(({ id }) => id === call.tool);
  const read = readCall(call, tools);
  const error = showErrors && !read.ok && read.error;
  const wanted = (read.ok && read.value.arguments) || {};
  const hint = call.isAccepted
    ? "Each parameter lists its right values."
    : !isLiteral(wanted) && describeArguments(wanted).join(" · ");

  function addMatcher(json: string, caret: number): void {
    flushSync(() => onChange({ ...call, json }));
    box.current?.focus();
    box.current?.setSelectionRange(caret, caret);
  }

  return (
    <div className="grid grid-cols-[1fr_auto] items-start gap-1.5 sm:grid-cols-[11rem_1fr_auto]">
      <ToolSelect
        aria-label={`Tool ${number}`}
        className="font-mono text-xs"
        tools={tools}
        value={call.tool}
        onChange={(id = "") => onChange({ ...call, tool: id, json: "" })}
      />
      <div className="flex min-w-0 items-start gap-1.5 max-sm:order-last max-sm:flex-col max-sm:items-stretch">
        <div className="min-w-0 grow">
          <Textarea
            code
            ref={box}
            aria-label={`${call.isAccepted ? "Accepted values" : "Arguments"} of tool ${number}`}
            aria-invalid={!!error}
            placeholder={argumentsHint(tool)}
            className="max-h-40 py-1!"
            value={call.json}
            onChange={({ target }) => onChange({ ...call, json: target.value })}
          />
          {hint && <p className="wrap-anywhere mt-1 text-faint text-xs">{hint}</p>}
          {error && (
            <p role="alert" className="mt-1 text-failure text-xs">
              <InlineCode text={error} />
            </p>
          )}
        </div>
        {!call.isAccepted && (
          <div className="shrink-0 empty:hidden sm:w-42">
            <AddMatcher
              label={`Check an argument of call ${number}`}
              tool={tool}
              json={call.json}
              onAdd={addMatcher}
            />
          </div>
        )}
      </div>
      <RemoveButton label={`Remove tool ${number}`} onClick={onRemove} />
    </div>
  );
}

type Props = Shared & { calls: CallForm[]; onChange: (calls: CallForm[]) => void };

export function ExpectedCalls({ calls, onChange, ...shared }: Props): ReactNode {
  const [firstTool] = shared.tools;
  return (
    <fieldset className="flex min-w-0 flex-col gap-1.5">
      <legend className="eyebrow mb-1">Should call</legend>
      {calls.map((call, at) => (
        <CallRow
          key={at}
          {...shared}
          call={call}
          number={at + 1}
          onChange={(changed) => onChange(calls.with(at, changed))}
          onRemove={() => onChange(calls.toSpliced(at, 1))}
        />
      ))}
      {calls.length === 0 && (
        <p className="flex h-7 items-center text-muted">
          No tool: the model should answer by itself.
        </p>
      )}
      <div className="flex gap-1.5">
        <Button
          size="sm"
          disabled={!firstTool}
          onClick={() => firstTool && onChange([...calls, callForm({ tool: firstTool.id })])}
        >
          <Plus /> Add a call
        </Button>
        {calls.length > 0 && (
          <Button size="sm" variant="ghost" onClick={() => onChange([])}>
            Expect no call
          </Button>
        )}
      </div>
    </fieldset>
  );
}
