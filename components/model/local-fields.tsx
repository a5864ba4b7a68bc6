import type { ReactNode } from "react";
import { Field } from "@/components/ui/field";
import { SelectField } from "@/components/ui/select-field";
import { SettledInput } from "@/components/ui/settled-input";
import type { ModelSettings } from "@/lib/domain/model";
import { CATALOGUE, entryOf, formatSize } from "@/lib/models/local/catalogue";
import { LocalDownload } from "./local-download";

type Props = { value: ModelSettings; onChange: (value: ModelSettings) => void };

export function LocalFields({ value, onChange }: Props): ReactNode {
  const entry = entryOf(value.id);
  const choose = (id: string): void => onChange({ ...value, id });
  return (
    <>
      <SelectField label="Local model" hint={entry?.hint} value={entry?.id ?? ""} onChange={choose}>
        {CATALOGUE.filter(({ kind }) => kind === "chat").map(({ id, label, bytes }) => (
          <option key={id} value={id}>
            {label} ({formatSize(bytes)})
          </option>
        ))}
        <option value="">A GGUF file that I have</option>
      </SelectField>
      {!entry && (
        <Field label="Path" hint="On the machine that Whetstone runs on.">
          <SettledInput
            placeholder="~/models/model.gguf"
            value={value.id}
            onChange={(path) => choose(path.replace(/^["']|["']$/g, ""))}
          />
        </Field>
      )}
      {value.id && <LocalDownload key={value.id} id={value.id} />}
      <p className="text-faint text-xs">
        It needs no key, and your questions stay on this machine. Expect seconds for each step, and
        more mistakes than a hosted model makes.
      </p>
    </>
  );
}
