import type { ReactNode } from "react";
import { ModelForm } from "@/components/model/model-form";
import { useProject } from "@/components/project/store";
import { Disclosure } from "@/components/ui/disclosure";
import { SelectField } from "@/components/ui/select-field";
import type { Variant } from "@/lib/domain/edit";
import type { ModelSettings } from "@/lib/domain/model";
import { modelLabel } from "@/lib/models/providers";
import { plural } from "@/lib/utils/phrases";

export type RunOverrides = { variant: Variant; model: ModelSettings };

export const AS_WRITTEN: Variant = { id: "", name: "Source as written", edits: [] };

/** Chooses the variant and the model for one run. The project's own settings do not change. */
export function SideFields({
  value,
  onChange,
}: {
  value: RunOverrides;
  onChange: (side: RunOverrides) => void;
}): ReactNode {
  const variants = [AS_WRITTEN, ...useProject(({ project }) => project.variants)];
  const tools = useProject(({ analysis }) => analysis.edited);
  return (
    <div className="flex min-w-0 flex-col gap-2">
      <SelectField
        label="Variant"
        value={value.variant.id}
        onChange={(choice) =>
          onChange({ ...value, variant: variants.find(({ id }) => id === choice) ?? AS_WRITTEN })
        }
        options={variants.map(({ id, name, edits }) => [
          id,
          id ? `${name} (${plural(edits.length, "edit")})` : name,
        ])}
      />
      <Disclosure summary={<span className="truncate">Model: {modelLabel(value.model)}</span>}>
        <ModelForm
          value={value.model}
          tools={tools}
          onChange={(model) => onChange({ ...value, model })}
        />
      </Disclosure>
    </div>
  );
}
