import type { ReactNode } from "react";
import { Field } from "@/components/ui/field";
import { SelectField } from "@/components/ui/select-field";
import { SettledInput } from "@/components/ui/settled-input";
import { EMBEDDING_PROVIDERS, isEmbeddingProvider } from "@/lib/models/embedding-model";
import { PROVIDERS } from "@/lib/models/providers";
import { LocalDownload } from "./local-download";

const OPTIONS = Object.keys(EMBEDDING_PROVIDERS)
  .filter(isEmbeddingProvider)
  .map((name): [string, string] => [name, PROVIDERS[name].label]);

type Props = {
  /** `PROVIDER:ID`, or none. */
  value: string | undefined;
  onChange: (value: string | undefined) => void;
  /** Called once a local model is on this machine. */
  onReady?: () => void;
};

export function EmbeddingFields({ value = "", onChange, onReady }: Props): ReactNode {
  const [provider = "", ...rest] = value.split(":");
  const id = rest.join(":");
  const switchTo = (next: string): void =>
    onChange(isEmbeddingProvider(next) ? `${next}:${EMBEDDING_PROVIDERS[next]}` : undefined);
  return (
    <div className="flex flex-col gap-2">
      <SelectField label="Embedding model" value={provider} onChange={switchTo} options={OPTIONS}>
        <option value="">None: words alone</option>
      </SelectField>
      {provider === "local" && <LocalDownload key={id} id={id} onReady={onReady} />}
      {provider && provider !== "local" && (
        <Field
          label="Embedding model id"
          hint="It gets your tools' descriptions and your questions, with the key from Settings."
        >
          <SettledInput value={id} onChange={(next) => onChange(`${provider}:${next}`)} />
        </Field>
      )}
    </div>
  );
}
