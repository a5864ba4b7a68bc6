import type { ReactNode } from "react";
import { NumberField } from "@/components/ui/number-input";
import { SelectField } from "@/components/ui/select-field";
import { MODEL_TIMEOUT_MS } from "@/lib/domain/guard-presets";
import type { ModelSettings, ToolChoice, ToolSearch } from "@/lib/domain/model";
import { REASONING_LEVELS, type Reasoning } from "@/lib/domain/reasoning";
import type { ToolSpec } from "@/lib/domain/tool";
import { apiOf, hasToolSearch, PROVIDERS } from "@/lib/models/providers";

type Props = { value: ModelSettings; onChange: (value: ModelSettings) => void; tools: ToolSpec[] };

const ROW = { inline: true, className: "w-44 shrink-0" };

const REASONING_LABELS: Record<Reasoning, string> = {
  none: "Off",
  minimal: "Minimal",
  low: "Low",
  medium: "Medium",
  high: "High",
  xhigh: "Extra high",
  max: "Most",
};

export function countSet(value: ModelSettings): number {
  const { toolChoice, temperature, maxOutputTokens, parallelToolCalls, strict, timeoutMs } = value;
  const options = [toolChoice, temperature, maxOutputTokens, parallelToolCalls, strict, timeoutMs];
  return [...options, value.toolSearch, value.reasoning].filter((option) => option !== undefined)
    .length;
}

export function RequestFields({ value, onChange, tools }: Props): ReactNode {
  const set = (change: Partial<ModelSettings>): void => onChange({ ...value, ...change });
  const { format, strictTarget } = PROVIDERS[apiOf(value)];
  return (
    <div className="flex flex-col gap-2 pb-1">
      {format && value.provider !== "local" && (
        <SelectField
          label="Reasoning"
          {...ROW}
          value={value.reasoning ?? ""}
          onChange={(choice) =>
            set({ reasoning: REASONING_LEVELS.find((level) => level === choice) })
          }
          options={Object.entries(REASONING_LABELS)}
        >
          <option value="">The model's default</option>
        </SelectField>
      )}
      <ToolChoiceField
        value={value.toolChoice}
        tools={tools}
        onChange={(toolChoice) => set({ toolChoice })}
      />
      {format !== "gemini" && (
        <SelectField
          label="Parallel calls"
          {...ROW}
          value={String(value.parallelToolCalls ?? "")}
          onChange={(choice) => set({ parallelToolCalls: choice ? choice === "true" : undefined })}
        >
          <option value="">Not set</option>
          <option value="true">Allowed</option>
          <option value="false">One call a step</option>
        </SelectField>
      )}
      {strictTarget && (
        <SelectField
          label="Strict schemas"
          {...ROW}
          value={value.strict ? "on" : ""}
          onChange={(choice) => set({ strict: choice === "on" || undefined })}
        >
          <option value="">Off</option>
          <option value="on">On</option>
        </SelectField>
      )}
      {hasToolSearch(value) && (
        <SelectField
          label="Provider's tool search"
          {...ROW}
          value={value.toolSearch ?? ""}
          onChange={(choice) => set({ toolSearch: (choice as ToolSearch) || undefined })}
        >
          <option value="">If a tool is deferred</option>
          <option value="bm25">On</option>
          {format === "anthropic" && <option value="regex">On, by regex</option>}
        </SelectField>
      )}
      {format && (
        <>
          <NumberField
            label="Temperature"
            {...ROW}
            min={0}
            max={2}
            step="any"
            // Ollama's /v1 ignores the model's own temperature.
            placeholder={value.provider === "ollama" ? "1, Ollama's default" : "Not set"}
            value={value.temperature}
            onChange={(temperature) => set({ temperature })}
          />
          <NumberField
            label="Output cap, in tokens"
            {...ROW}
            min={1}
            max={10_000_000}
            placeholder="Not set"
            value={value.maxOutputTokens}
            onChange={(maxOutputTokens) => set({ maxOutputTokens })}
          />
          <NumberField
            label="Timeout, in seconds"
            {...ROW}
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

function ToolChoiceField({ value = "auto", tools, onChange }: ChoiceProps): ReactNode {
  const forced = typeof value === "object" ? value.toolId : undefined;
  const isMissing = forced !== undefined && !tools.some(({ id }) => id === forced);

  function choose(option: string): void {
    if (option.startsWith(TOOL)) onChange({ toolId: option.slice(TOOL.length) });
    else onChange(option === "required" || option === "none" ? option : undefined);
  }

  return (
    <SelectField
      label="Tool choice"
      {...ROW}
      value={typeof value === "object" ? TOOL + value.toolId : value}
      onChange={choose}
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
    </SelectField>
  );
}
