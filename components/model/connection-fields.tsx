import { type ReactNode, useRef, useState } from "react";
import { api } from "@/components/api/client";
import { Button } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { SettledInput } from "@/components/ui/settled-input";
import type { ModelSettings } from "@/lib/domain/model";
import { SECRET } from "@/lib/domain/secret-references";
import { needsKey, originOf, PROVIDERS } from "@/lib/models/providers";
import { stringifyJson } from "@/lib/utils/json";
import { resultOf } from "@/lib/utils/result";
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
          onSave={(key) => save(origin, key).then(() => setReplacing(false))}
        />
      )}
      <ModelIdField
        value={value}
        onChange={onChange}
        keyVersion={version}
        canList={isReady && entries !== undefined}
      />
      <ConnectionTest
        key={stringifyJson([value, version])}
        settings={value}
        disabled={!isReady || !value.id}
      />
    </>
  );
}

/** An address such as `http://127.0.0.1:8000/v1` takes effect at once, with no request. */
const mayHoldCredentials = (url: string): boolean => /[@?]|[^/]\/[^/]{4}/.test(url);

function BaseUrlField({ value, onChange }: Props): ReactNode {
  const isBad = value.baseUrl !== undefined && !originOf(value);
  const { baseUrl } = PROVIDERS[value.provider];
  const [failure, setFailure] = useState<string>();
  const latest = useRef(value);
  latest.current = value;
  const hint = value.baseUrl?.match(SECRET)
    ? "Its credentials are kept on Whetstone's server, and sent only to this address."
    : !baseUrl && !value.baseUrl && "The server's address, up to and including /v1.";

  /** The server takes any credential out of it first, so that none is ever part of the project. */
  async function change(typed: string): Promise<void> {
    const given = { ...value, baseUrl: typed || undefined };
    setFailure(undefined);
    if (!mayHoldCredentials(typed)) return onChange(given);
    const checked = await resultOf(api.connections.checkModel(given));
    if (checked.ok) onChange({ ...latest.current, baseUrl: checked.value.baseUrl });
    else setFailure(checked.error);
  }

  return (
    <Field
      label="Base URL"
      hint={hint}
      error={failure ?? (isBad && "That is not an http or https address.")}
    >
      <SettledInput
        inputMode="url"
        placeholder={baseUrl ?? "http://127.0.0.1:8000/v1"}
        value={value.baseUrl ?? ""}
        aria-invalid={isBad}
        onChange={(typed) => void change(typed)}
      />
    </Field>
  );
}
