import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { ModelButton } from "@/components/model/model-button";
import { Button, RemoveButton } from "@/components/ui/button";
import { Group } from "@/components/ui/group";
import type { ModelSettings } from "@/lib/domain/model";

type ModelsProps = { models: ModelSettings[]; onChange: (models: ModelSettings[]) => void };

export function ModelList({ models, onChange }: ModelsProps): ReactNode {
  const last = models.at(-1);
  const next: ModelSettings =
    !last || last.provider === "builtin" ? { provider: "openai", id: "" } : { ...last, id: "" };
  return (
    <Group label="Models">
      {models.map((model, at) => (
        <div key={at} className="flex max-w-full gap-1">
          <ModelButton
            label={`Model ${at + 1}`}
            value={model}
            onChange={(changed) => onChange(models.with(at, changed))}
          />
          {models.length > 1 && (
            <RemoveButton
              label={`Remove model ${at + 1}`}
              onClick={() => onChange(models.toSpliced(at, 1))}
            />
          )}
        </div>
      ))}
      <Button size="sm" variant="ghost" onClick={() => onChange([...models, next])}>
        <Plus /> Add a model
      </Button>
    </Group>
  );
}
