import { X } from "lucide-react";
import type { ReactNode } from "react";
import { ToolSelect } from "@/components/guards/tool-select";
import { Button } from "@/components/ui/button";
import type { CaseTool } from "./case-form";

type Props = {
  label: string;
  tools: CaseTool[];
  ids?: string[];
  onChange: (ids: string[]) => void;
};

export function ToolChips({ label, tools, ids = [], onChange }: Props): ReactNode {
  return (
    <fieldset className="min-w-0">
      <legend className="eyebrow mb-1">{label}</legend>
      <div className="flex flex-wrap gap-1.5">
        {ids.map((id) => (
          <Button
            key={id}
            aria-label={`Remove ${id}`}
            onClick={() => onChange(ids.filter((each) => each !== id))}
          >
            <span className="font-mono font-normal text-xs">{id}</span>
            <X />
          </Button>
        ))}
        <ToolSelect
          aria-label={label}
          none="Add a tool…"
          className="w-32 text-muted"
          tools={tools.filter(({ id }) => !ids.includes(id))}
          value={undefined}
          onChange={(id) => id && onChange([...ids, id])}
        />
      </div>
    </fieldset>
  );
}
