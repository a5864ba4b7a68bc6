import type { ReactNode } from "react";
import { Field } from "@/components/ui/field";
import { Select } from "@/components/ui/input";
import { NumberField } from "@/components/ui/number-input";
import { MODEL_TIMEOUT_MS } from "@/lib/domain/guard-presets";
import type { ModelSettings, ToolChoice } from "@/lib/domain/model";
import type { ToolSpec } from "@/lib/domain/tool";
import { PROVIDERS } from "@/lib/models/providers";

type Props = { value: ModelSettings; onChange: (value: ModelSettings) => void; tools: ToolSpec[] };

const CONTROL = "w-44 shrink-0";

export function countSet(value: ModelSettings): number {
  const { toolChoice, temperature, maxOutputTokens, parallelToolCalls, strict, timeoutMs } = value;
  const options = [toolChoice, temperature, maxOutputTokens, parallelToolCalls, strict, timeoutMs];
  return options.filter((option) => option !== undefined).length;
}

export function RequestFields({ value, onChange, tools }: Props): ReactNode {
  const set = (change: Partial<ModelSettings>): void => onChange({ ...value, ...change });
  const { format, strictTarget } = PROVIDERS[value.provider];
  return (
    <div className="flex flex-col gap-2 pb-1">
      <Field inline label="Tool choice">
        <ToolChoiceSelect
          value={value.toolChoice}
          tools={tools}
          onChange={(toolChoice) => set({ toolChoice })}
        />
      </Field>
      {format !== "gemini" && (
        <Field inline label="Parallel calls">
          <Select
            className={CONTROL}
            value={String(value.parallelToolCalls ?? "")}
            onChange={({ target }) =>
              set({ parallelToolCalls: target.value ? target.value === "true" : undefined })
            }
          >
            <option value="">Not set</option>
            <option value="true">Allowed</option>
            <option value="false">One call a step</option>
          </Select>
        </Field>
      )}
      {strictTarget && (
        <Field inline label="Strict schemas">
          <Select
            className={CONTROL}
            value={value.strict ? "on" : ""}
            onChange={({ target }) => set({ strict: target.value === "on" || undefined })}
          >
            <option value="">Off</option>
            <option value="on">On</option>
          </Select>
        </Field>
      )}
      {format && (
        <>
          <NumberField
            inline
            label="Temperature"
            className={CONTROL}
            min={0}
            max={2}
            step="any"
            placeholder="Not set"
            value={value.temperature}
            onChange={(temperature) => set({ temperature })}
          />
          <NumberField
            inline
            label="Output cap, in tokens"
            className={CONTROL}
            min={1}
            max={10_000_000}
            placeholder="Not set"
            value={value.maxOutputTokens}
            onChange={(maxOutputTokens) => set({ maxOutputTokens })}
          />
          <NumberField
            inline
            label="Timeout, in seconds"
            className={CONTROL}
            min={1}
            max={86_400}
            placeholder={String(MODEL_TIMEOUT_MS / 1000)}
            value={value.timeoutMs && value.timeoutMs / 1000}
            onChange={(seconds) => set({ timeoutMs: seconds && seconds * 1000 })}
          />
        </>
      )}
    </div>
  );
}

type ChoiceProps = {
  value: ToolChoice | undefined;
  tools: ToolSpec[];
  onChange: (value: ToolChoice | undefined) => void;
};

/** Keeps a tool named "none" apart from the choice of none. */
const TOOL = "tool:";

function ToolChoiceSelect({ value = "auto", tools, onChange }: ChoiceProps): ReactNode {
  const forced = typeof value === "object" ? value.toolId : undefined;
  const isMissing = forced !== undefined && !tools.some(({ id }) => id === forced);

  function choose(option: string): void {
    if (option.startsWith(TOOL)) onChange({ toolId: option.slice(TOOL.length) });
    else onChange(option === "required" || option === "none" ? option : undefined);
  }

  return (
    <Select
      className={CONTROL}
      value={typeof value === "object" ? TOOL + value.toolId : value}
      onChange={({ target }) => choose(target.value)}
    >
      <option value="auto">Auto</option>
      <option value="required">Required</option>
      <option value="none">None</option>
      <optgroup label="Start with this tool">
        {isMissing && <option value={TOOL + forced}>{forced} (missing)</option>}
        {tools.map(({ id, name }) => (
          <option key={id} value={TOOL + id}>
            {name}
          </option>
        ))}
      </optgroup>
    </Select>
  );
}
