"use client";

import { type ReactNode, useState } from "react";
import { useOperation } from "@/components/api/use-operation";
import { Button } from "@/components/ui/button";
import { ErrorCallout } from "@/components/ui/callout";
import { TextField } from "@/components/ui/text-field";
import type { KeyEntry } from "@/lib/domain/network-access";
import { originOf, PROVIDERS } from "@/lib/models/providers";
import { KeyInput } from "./key-input";
import { KeySource } from "./key-source";
import { type KeyList, useKeys } from "./use-keys";

type Host = { origin: string; label?: string; variable?: string };

const HOSTED: Host[] = Object.values(PROVIDERS)
  .flatMap(({ label, baseUrl, keyVariable: variable }) =>
    baseUrl && variable ? [{ origin: new URL(baseUrl).origin, label, variable }] : [],
  )
  .filter((host, index, all) => index === all.findIndex(({ origin }) => origin === host.origin));

export function KeySettings({ initial }: { initial: KeyEntry[] }): ReactNode {
  const keys = useKeys(initial);
  const others = (keys.entries ?? []).filter(({ origin }) =>
    HOSTED.every((host) => host.origin !== origin),
  );
  return (
    <>
      <ul aria-label="Keys" className="divide-y rounded-lg border bg-surface">
        {[...HOSTED, ...others].map((host) => (
          <KeyRow key={host.origin} host={host} keys={keys} />
        ))}
      </ul>
      <OtherServer keys={keys} />
    </>
  );
}

function KeyRow({ host, keys }: { host: Host; keys: KeyList }): ReactNode {
  const [isEditing, setEditing] = useState(false);
  const { run, error } = useOperation();
  const { origin, label = new URL(origin).host, variable } = host;
  const entry = keys.entries?.find((each) => each.origin === origin);

  return (
    <li aria-label={label} className="flex flex-col gap-2.5 px-3 py-2.5">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1.5">
        <div className="wrap-anywhere min-w-0 grow basis-72">
          <p className="font-medium">{label}</p>
          <p className="font-mono text-faint text-xs">{origin}</p>
        </div>
        {entry ? <KeySource entry={entry} /> : <span className="text-faint text-xs">No key</span>}
        <div className="ml-auto flex gap-1.5">
          {entry?.from === "settings" && (
            <Button variant="danger" onClick={() => run(() => keys.remove(origin))}>
              Remove
            </Button>
          )}
          <Button className="w-18" onClick={() => setEditing(!isEditing)}>
            {isEditing ? "Cancel" : entry ? "Replace" : "Add key"}
          </Button>
        </div>
      </div>
      {isEditing && (
        <KeyInput
          autoFocus
          label={`Key for ${label}`}
          hint={variable && `A key saved here is used before ${variable}.`}
          onSave={(key) => keys.save(origin, key).then(() => setEditing(false))}
        />
      )}
      <ErrorCallout error={error} />
    </li>
  );
}

function OtherServer({ keys }: { keys: KeyList }): ReactNode {
  const [baseUrl, setBaseUrl] = useState("");

  async function save(key: string): Promise<void> {
    const origin = originOf({ provider: "compatible", id: "", baseUrl });
    if (!origin) throw new Error("Give the server's http or https address first.");
    await keys.save(origin, key);
    setBaseUrl("");
  }

  return (
    <section className="mt-4 flex flex-col gap-2">
      <h2 className="font-medium text-base">Another server</h2>
      <div className="grid gap-3 sm:grid-cols-2">
        <TextField
          label="Address"
          code
          inputMode="url"
          placeholder="https://api.example.com"
          value={baseUrl}
          onChange={setBaseUrl}
        />
        <KeyInput label="Its key" onSave={save} />
      </div>
    </section>
  );
}
