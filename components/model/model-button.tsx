import { ChevronDown } from "lucide-react";
import { lazy, type ReactNode } from "react";
import { useProject } from "@/components/project/store";
import { Button } from "@/components/ui/button";
import { Popover } from "@/components/ui/popover";
import type { ModelSettings } from "@/lib/domain/model";
import { modelLabel } from "@/lib/models/providers";

const ModelForm = lazy(async () => ({ default: (await import("./model-form")).ModelForm }));

type Props = { label: string; value: ModelSettings; onChange: (model: ModelSettings) => void };

/** Picks a model for one job, and leaves the project's as it is. */
export function ModelButton({ label, value, onChange }: Props): ReactNode {
  const tools = useProject(({ analysis }) => analysis.edited);
  return (
    <Popover
      label={label}
      className="w-96 p-3"
      trigger={
        <Button className="min-w-0 max-w-full shrink!">
          <span className="truncate">{value.id ? modelLabel(value) : "Choose a model"}</span>
          <ChevronDown />
        </Button>
      }
    >
      <ModelForm value={value} tools={tools} onChange={onChange} />
    </Popover>
  );
}
