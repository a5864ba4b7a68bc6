import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import { Field } from "@/components/ui/field";
import { Select } from "@/components/ui/input";
import type { ToolSettings, ToolSpec } from "@/lib/domain/tool";
import { topLevelNames } from "./field-names";
import { ToolSelect } from "./tool-select";

type Fallback = ToolSettings["fallback"];
type Props = {
  tool: ToolSpec;
  others: ToolSpec[];
  declared: Fallback;
  value: Fallback;
  onChange: (fallback: Fallback) => void;
};

export function FallbackFields({ tool, others, declared, value, onChange }: Props): ReactNode {
  const fallback = value ?? declared;
  const ours = topLevelNames(tool.inputSchema);
  const namesOf = (toolId: string): string[] =>
    topLevelNames(others.find(({ id }) => id === toolId)?.inputSchema ?? {});
  const mapping = new Map(Object.entries(fallback?.arguments ?? {}));

  function pick(toolId: string | undefined): void {
    const unmatched = ours.filter((name) => !namesOf(toolId ?? "").includes(name));
    const leftOut = Object.fromEntries(unmatched.map((name) => [name, ""]));
    onChange(toolId ? { tool: toolId, arguments: leftOut } : undefined);
  }

  return (
    <div className="flex flex-col gap-1.5">
      <Field label="If it fails, fall back to">
        <ToolSelect
          tools={others}
          none={declared ? `As declared: ${declared.tool}` : "No other tool"}
          value={value?.tool}
          onChange={pick}
        />
      </Field>
      {fallback &&
        ours.map((name) => (
          <div key={name} className="grid grid-cols-[1fr_auto_1fr] items-center gap-2">
            <span className="truncate pl-2 font-mono text-xs">{name}</span>
            <ArrowRight className="text-faint" />
            <Select
              aria-label={`The fallback gets ${name} as`}
              className="min-w-0 font-mono text-xs"
              value={mapping.get(name) ?? name}
              onChange={({ target }) =>
                onChange({
                  ...fallback,
                  arguments: { ...fallback.arguments, [name]: target.value },
                })
              }
            >
              <option value="">(left out)</option>
              {[...new Set([...namesOf(fallback.tool), mapping.get(name) ?? name])].map(
                (theirs) => theirs && <option key={theirs}>{theirs}</option>,
              )}
            </Select>
          </div>
        ))}
    </div>
  );
}
