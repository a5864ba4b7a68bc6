import type { ReactNode } from "react";
import { ModelForm } from "@/components/model/model-form";
import { useProject } from "@/components/project/store";
import { Disclosure } from "@/components/ui/disclosure";
import { Field } from "@/components/ui/field";
import { Select } from "@/components/ui/input";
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
      <Field label="Variant">
        <Select
          value={value.variant.id}
          onChange={({ target }) =>
            onChange({ ...value, variant: variants[target.selectedIndex] ?? AS_WRITTEN })
          }
        >
          {variants.map(({ id, name, edits }) => (
            <option key={id} value={id}>
              {id ? `${name} (${plural(edits.length, "edit")})` : name}
            </option>
          ))}
        </Select>
      </Field>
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
