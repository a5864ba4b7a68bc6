"use client";

import { Download } from "lucide-react";
import { Fragment, type ReactNode, useRef } from "react";
import { Button } from "@/components/ui/button";
import { Disclosure } from "@/components/ui/disclosure";
import { SelectField } from "@/components/ui/select-field";
import type { ModelSettings, Provider } from "@/lib/domain/model";
import { BUILTIN_MODEL } from "@/lib/domain/new-project";
import type { ToolSpec } from "@/lib/domain/tool";
import { DEFAULT_LOCAL_MODEL } from "@/lib/models/local/catalogue";
import { isProvider, PROVIDERS } from "@/lib/models/providers";
import { ConnectionFields } from "./connection-fields";
import { LocalFields } from "./local-fields";
import { PriceFields } from "./price-fields";
import { countSet, RequestFields } from "./request-fields";

type Props = {
  value: ModelSettings;
  onChange: (value: ModelSettings) => void;
  /** What a forced tool choice may name. */
  tools: ToolSpec[];
};

export function ModelForm({ value, onChange, tools }: Props): ReactNode {
  // Switching to another provider and back must keep the address and id typed for this one.
  const visited = useRef<Partial<Record<Provider, ModelSettings>>>({
    builtin: BUILTIN_MODEL,
    local: DEFAULT_LOCAL_MODEL,
  });
  const set = countSet(value);

  function switchTo(provider: string): void {
    if (!isProvider(provider)) return;
    visited.current[value.provider] = value;
    onChange({ id: "", ...visited.current[provider], provider, toolChoice: value.toolChoice });
  }

  /** A price belongs to one model at one address. */
  function changeConnection(next: ModelSettings): void {
    const isSame = next.id === value.id && next.baseUrl === value.baseUrl;
    onChange(isSame ? next : { ...next, price: undefined });
  }

  return (
    <div className="flex flex-col gap-3">
      <SelectField
        label="Provider"
        value={value.provider}
        onChange={switchTo}
        options={Object.entries(PROVIDERS).map(([provider, { label }]) => [provider, label])}
      />
      {value.provider === "builtin" ? (
        <>
          <p className="text-muted">
            Not a language model: it ranks your tools' names and descriptions against the question,
            the same way every time. It needs no key and sends nothing anywhere. Check a fix with a
            real model before you ship it.
          </p>
          <Button className="self-start" onClick={() => switchTo("local")}>
            <Download />
            Download a local model
          </Button>
        </>
      ) : value.provider === "local" ? (
        <LocalFields value={value} onChange={onChange} />
      ) : (
        <Fragment key={value.provider}>
          <ConnectionFields value={value} onChange={changeConnection} />
          <PriceFields price={value.price} onChange={(price) => onChange({ ...value, price })} />
        </Fragment>
      )}
      <Disclosure
        className="-mb-1 border-t pt-2"
        summary={set > 0 ? `Request options (${set} set)` : "Request options"}
      >
        <RequestFields value={value} onChange={onChange} tools={tools} />
      </Disclosure>
    </div>
  );
}
