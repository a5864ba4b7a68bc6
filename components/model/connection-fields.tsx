import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { SettledInput } from "@/components/ui/settled-input";
import type { ModelSettings } from "@/lib/domain/model";
import { needsKey, originOf, PROVIDERS } from "@/lib/models/providers";
import { stringifyJson } from "@/lib/utils/json";
import { ConnectionTest } from "./connection-test";
import { KeyInput } from "./key-input";
import { KeySource } from "./key-source";
import { ModelIdField } from "./model-id-field";
import { useKeys } from "./use-keys";

type Props = { value: ModelSettings; onChange: (value: ModelSettings) => void };

export function ConnectionFields({ value, onChange }: Props): ReactNode {
  const { entries, save, version } = useKeys();
  const [isReplacing, setReplacing] = useState(false);
  const origin = originOf(value);
  const entry = entries?.find((each) => each.origin === origin);
  const isReady = origin !== undefined && (entry !== undefined || !needsKey(value));

  async function saveKey(origin: string, key: string): Promise<string | undefined> {
    const error = await save(origin, key);
    if (!error) setReplacing(false);
    return error;
  }

  return (
    <>
      <BaseUrlField value={value} onChange={onChange} />
      {entry && (
        <div className="-my-1 flex items-center justify-between gap-2">
          <KeySource entry={entry} />
          <Button variant="ghost" size="sm" onClick={() => setReplacing(!isReplacing)}>
            {isReplacing ? "Keep it" : "Replace key"}
          </Button>
        </div>
      )}
      {origin && entries && (!entry || isReplacing) && (
        <KeyInput
          key={origin}
          label={entry || needsKey(value) ? "API key" : "API key, if it needs one"}
          hint={`Kept on Whetstone's server, and sent only to ${origin}.`}
          autoFocus={isReplacing}
          onSave={(key) => saveKey(origin, key)}
        />
      )}
      <ModelIdField value={value} onChange={onChange} keyVersion={version} canList={isReady} />
      <ConnectionTest
        key={stringifyJson([value, version])}
        settings={value}
        disabled={!isReady || !value.id}
      />
    </>
  );
}

function BaseUrlField({ value, onChange }: Props): ReactNode {
  const isBad = value.baseUrl !== undefined && !originOf(value);
  const { baseUrl } = PROVIDERS[value.provider];
  return (
    <Field
      label="Base URL"
      hint={!baseUrl && !value.baseUrl && "The server's address, up to and including /v1."}
      error={isBad && "That is not an http or https address."}
    >
      <SettledInput
        inputMode="url"
        placeholder={baseUrl ?? "http://127.0.0.1:8000/v1"}
        value={value.baseUrl ?? ""}
        aria-invalid={isBad}
        onChange={(typed) => onChange({ ...value, baseUrl: typed || undefined })}
      />
    </Field>
  );
}
