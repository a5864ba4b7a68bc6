import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useRef, useState } from "react";
import { api, queries } from "@/components/api/client";
import { Button } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { SettledInput } from "@/components/ui/settled-input";
import type { ModelSettings } from "@/lib/domain/model";
import { SECRET } from "@/lib/domain/secret-references";
import { exampleUrlOf, needsKey, originOf, PROVIDERS } from "@/lib/models/providers";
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
  const { provider } = value;
  const address = useQuery(queries.models.address.queryOptions({ input: { provider } }));
  const fromEnvironment = address.data?.baseUrl;
  const reached = { ...value, baseUrl: value.baseUrl ?? fromEnvironment };
  const origin = originOf(reached);
  const { cloud } = PROVIDERS[provider];
  const entry = entries?.find((each) => each.origin === origin);
  const isReady = origin !== undefined && (entry !== undefined || !needsKey(reached));
  const isKeyNeeded = entry || needsKey(reached) || (cloud && !cloud.credentials);
  const withoutKey = cloud?.credentials ? ` Without one, its ${cloud.credentials} are used.` : "";

  return (
    <>
      <BaseUrlField value={value} onChange={onChange} fromEnvironment={fromEnvironment} />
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
          label={isKeyNeeded ? "API key" : "API key, if it needs one"}
          hint={`Kept on Whetstone's server, and sent only to ${origin}.${withoutKey}`}
          autoFocus={isReplacing}
          onSave={(key) => save(origin, key).then(() => setReplacing(false))}
        />
      )}
      <ModelIdField
        value={value}
        onChange={onChange}
        keyVersion={version}
        canList={isReady && entries !== undefined && !address.isPending && !cloud}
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

function hintFor({ provider, baseUrl }: ModelSettings, fromEnvironment?: string): string | false {
  if (baseUrl?.match(SECRET)) {
    return "Its credentials are kept on Whetstone's server, and sent only to this address.";
  }
  if (baseUrl) return false;
  if (fromEnvironment) return "From the server's environment.";
  const { baseUrl: usual, cloud } = PROVIDERS[provider];
  if (cloud) return usual ? `Or ${cloud.exampleUrl}` : "Your resource's endpoint.";
  return !usual && "The server's address, up to and including /v1.";
}

function BaseUrlField({
  value,
  onChange,
  fromEnvironment,
}: Props & { fromEnvironment?: string }): ReactNode {
  const isBad = value.baseUrl !== undefined && !originOf(value);
  const { baseUrl } = PROVIDERS[value.provider];
  const [failure, setFailure] = useState<string>();
  const latest = useRef(value);
  latest.current = value;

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
      hint={hintFor(value, fromEnvironment)}
      error={failure ?? (isBad && "That is not an http or https address.")}
    >
      <SettledInput
        inputMode="url"
        placeholder={fromEnvironment ?? baseUrl ?? exampleUrlOf(value)}
        value={value.baseUrl ?? ""}
        aria-invalid={isBad}
        onChange={(typed) => void change(typed)}
      />
    </Field>
  );
}
