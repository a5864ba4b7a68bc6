import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { Button, RemoveButton } from "@/components/ui/button";
import { Input, Select } from "@/components/ui/input";
import type { ToolSettings, ToolSpec } from "@/lib/domain/tool";
import { topLevelNames } from "./field-names";
import { ToolSelect } from "./tool-select";

type Dependencies = NonNullable<ToolSettings["dependsOn"]>;
type Props = {
  tool: ToolSpec;
  others: ToolSpec[];
  value: Dependencies;
  onChange: (value: Dependencies) => void;
};

export function DependencyFields({ tool, others, value, onChange }: Props): ReactNode {
  const names = topLevelNames(tool.inputSchema);
  const [free] = names.filter((name) => !value.some(({ parameter }) => parameter === name));
  const [firstOther] = others;
  return (
    <fieldset className="flex min-w-0 flex-col gap-1.5">
      <legend className="eyebrow mb-1">Parameters that come from another tool's result</legend>
      {value.map((dependency, index) => {
        const { parameter, field } = dependency;
        const change = (changes: Partial<typeof dependency>): void =>
          onChange(value.with(index, { ...dependency, ...changes }));
        return (
          <div key={index} className="flex items-center gap-1.5 text-muted text-xs">
            <Select
              aria-label="Parameter"
              className="w-0 grow font-mono"
              value={parameter}
              onChange={({ target }) => change({ parameter: target.value })}
              options={[...new Set([...names, parameter])].map((name) => [name, name])}
            />
            is
            <Input
              aria-label="Field of the result"
              placeholder="rows.id"
              className="w-0 grow font-mono"
              value={field}
              onChange={({ target }) => change({ field: target.value })}
            />
            of
            <ToolSelect
              aria-label="Tool that gives it"
              className="w-0 grow font-mono"
              tools={others}
              value={dependency.tool}
              onChange={(id = "") => change({ tool: id })}
            />
            <RemoveButton
              size="sm"
              label={`Stop chaining ${parameter}`}
              onClick={() => onChange(value.toSpliced(index, 1))}
            />
          </div>
        );
      })}
      <Button
        size="sm"
        className="w-fit"
        disabled={!free || !firstOther}
        onClick={() =>
          free &&
          firstOther &&
          onChange([...value, { parameter: free, tool: firstOther.id, field: "id" }])
        }
      >
        <Plus />
        Chain a parameter
      </Button>
    </fieldset>
  );
}
