"use client";

import { KeyRound } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useOperation } from "@/components/api/use-operation";
import { KeyInput } from "@/components/model/key-input";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { ErrorCallout } from "@/components/ui/callout";
import type { SecretEntry } from "@/lib/domain/network-access";
import { type Secrets, useSecrets } from "./use-secrets";

type RowProps = { entry: SecretEntry; secrets: Secrets; showsScope?: boolean };

export function SecretRow({ entry, secrets, showsScope }: RowProps): ReactNode {
  const [isEditing, setEditing] = useState(false);
  const { run, error } = useOperation();
  const { name, scope } = entry;
  const isSet = secrets.entries?.some((each) => each.name === name && each.scope === scope);

  async function save(value: string): Promise<void> {
    await secrets.save(entry, value);
    setEditing(false);
  }

  return (
    <li aria-label={`Secret ${name}`} className="flex flex-col gap-1.5">
      <div className="flex items-center gap-2">
        <KeyRound className="text-faint" />
        <div className="wrap-anywhere min-w-0 font-mono text-xs">
          {name}
          {showsScope && <p className="text-faint">{scope}</p>}
        </div>
        {isSet !== undefined && !showsScope && (
          <Badge tone={isSet ? "success" : "wait"}>{isSet ? "stored" : "not set"}</Badge>
        )}
        <span className="grow" />
        {isSet && showsScope && (
          <Button size="sm" variant="danger" onClick={() => run(() => secrets.remove(entry))}>
            Remove
          </Button>
        )}
        <Button size="sm" onClick={() => setEditing(!isEditing)}>
          {isEditing ? "Cancel" : isSet ? "Replace" : "Set"}
        </Button>
      </div>
      {isEditing && <KeyInput autoFocus label={`Value of ${name}`} onSave={save} />}
      <ErrorCallout error={error} />
    </li>
  );
}

/** The secrets that a server or a request names. Use their names as its React key, so that it reloads when they change. */
export function SecretList({ scope, names }: { scope: string; names: string[] }): ReactNode {
  const secrets = useSecrets();
  return (
    <ul aria-label="Secrets" className="flex flex-col gap-1.5 empty:hidden">
      {names.map((name) => (
        <SecretRow key={name} entry={{ scope, name }} secrets={secrets} />
      ))}
    </ul>
  );
}

/** Every secret on this server, for the settings page. */
export function SecretSettings(): ReactNode {
  const secrets = useSecrets();
  if (!secrets.entries?.length) return null;
  return (
    <section className="mt-4 flex flex-col gap-2">
      <h2 className="font-medium text-base">Tools' secrets</h2>
      <ul className="divide-y rounded-lg border bg-surface *:px-3 *:py-2.5">
        {secrets.entries.map((entry) => (
          <SecretRow key={entry.name + entry.scope} showsScope {...{ entry, secrets }} />
        ))}
      </ul>
    </section>
  );
}
