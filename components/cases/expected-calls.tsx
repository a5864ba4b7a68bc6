import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { ToolSelect } from "@/components/guards/tool-select";
import { Button, RemoveButton } from "@/components/ui/button";
import { Textarea } from "@/components/ui/input";
import type { ToolSpec } from "@/lib/domain/tool";
import { parametersOf } from "@/lib/schema/parameters";
import { type CallForm, callForm, readCall } from "./case-form";

export type CaseTool = Pick<ToolSpec, "id" | "name" | "inputSchema">;

function argumentsHint(tool?: CaseTool): string {
  const [first] = tool ? parametersOf(tool.inputSchema) : [];
  return first ? `Any arguments, or {"${first.path[0]}": …}` : "Any arguments";
}

type Props = {
  calls: CallForm[];
  tools: CaseTool[];
  /** Incomplete JSON is not reported while the user is still typing. */
  showErrors: boolean;
  onChange: (calls: CallForm[]) => void;
};

export function ExpectedCalls({ calls, tools, showErrors, onChange }: Props): ReactNode {
  const [firstTool] = tools;
  return (
    <fieldset className="flex min-w-0 flex-col gap-1.5">
      <legend className="eyebrow mb-1">Should call</legend>
      {calls.map((call, at) => {
        const change = (fields: Partial<CallForm>): void =>
          onChange(calls.with(at, { ...call, ...fields }));
        const read = showErrors ? readCall(call) : undefined;
        return (
          <div
            key={at}
            className="grid grid-cols-[1fr_auto] items-start gap-1.5 sm:grid-cols-[13rem_1fr_auto]"
          >
            <ToolSelect
              aria-label={`Tool ${at + 1}`}
              className="font-mono text-xs"
              tools={tools}
              value={call.tool}
              onChange={(tool = "") => change({ tool, json: "" })}
            />
            <div className="min-w-0 max-sm:order-last">
              <Textarea
                code
                aria-label={`${call.isAccepted ? "Accepted values" : "Arguments"} of tool ${at + 1}`}
                aria-invalid={read?.ok === false}
                placeholder={argumentsHint(tools.find(({ id }) => id === call.tool))}
                className="max-h-40 py-1!"
                value={call.json}
                onChange={({ target }) => change({ json: target.value })}
              />
              {call.isAccepted && (
                <p className="mt-1 text-faint text-xs">Each parameter lists its right values.</p>
              )}
              {read?.ok === false && (
                <p role="alert" className="mt-1 text-failure text-xs">
                  {read.error}
                </p>
              )}
            </div>
            <RemoveButton
              label={`Remove tool ${at + 1}`}
              onClick={() => onChange(calls.toSpliced(at, 1))}
            />
          </div>
        );
      })}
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
