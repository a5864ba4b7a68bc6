"use client";

import { KeyRound } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useProject, useProjectActions } from "@/components/project/store";
import { Button, IconButton, RemoveButton } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Input } from "@/components/ui/input";
import { NameDialog } from "@/components/ui/name-dialog";
import { Switch } from "@/components/ui/switch";
import { allowedHosts, originIn, typedOrigin, withHost } from "@/lib/domain/origins";
import { secretNamesIn } from "@/lib/domain/secret-references";
import { handlerOf } from "./handler-of";
import { SecretRow } from "./secret-list";
import { type Secrets, useSecrets } from "./use-secrets";

export function HostSwitch({ origin, prefix }: { origin: string; prefix?: string }): ReactNode {
  const isOn = useProject(({ project }) => allowedHosts(project).includes(origin));
  const { update, saveNow } = useProjectActions();
  return (
    <Switch
      checked={isOn}
      onChange={(on) => {
        update((project) => withHost(project, origin, on), { label: "the change of hosts" });
        // Runs in progress check the saved project, so save it now.
        void saveNow();
      }}
      label={
        <span className="wrap-anywhere">
          {prefix} <span className="font-mono text-xs">{origin}</span>
        </span>
      }
    />
  );
}

type RowProps = {
  origin: string;
  secrets: Secrets;
  /** Set if HTTP tools use this host: the secrets that they name. */
  wanted?: string[];
};

function HostRow({ origin, secrets, wanted }: RowProps): ReactNode {
  const { update } = useProjectActions();
  const [added, setAdded] = useState<string[]>([]);
  const [isNaming, setNaming] = useState(false);
  const stored = (secrets.entries ?? []).flatMap(({ scope, name }) =>
    scope === origin ? name : [],
  );
  const names = [...new Set([...(wanted ?? []), ...stored, ...added])].sort();
  const remove = (): void =>
    update(
      (before) => ({ ...before, hosts: before.hosts.filter((host) => host.origin !== origin) }),
      { label: "removing the host" },
    );
  return (
    <li>
      <div className="flex min-h-7 items-center gap-1 *:first:grow">
        <HostSwitch origin={origin} />
        <IconButton size="sm" label={`Add a secret for ${origin}`} onClick={() => setNaming(true)}>
          <KeyRound />
        </IconButton>
        {!wanted && <RemoveButton size="sm" label={`Remove ${origin}`} onClick={remove} />}
      </div>
      <ul className="flex flex-col gap-1.5 pl-9 empty:hidden">
        {names.map((name) => (
          <SecretRow key={name} entry={{ scope: origin, name }} secrets={secrets} />
        ))}
      </ul>
      {isNaming && (
        <NameDialog
          title="New secret"
          action="Add secret"
          hint={`Write it in a header as \${NAME}. It is sent only to ${origin}.`}
          initial="API_KEY"
          taken={names}
          onClose={() => setNaming(false)}
          onSubmit={(name) => setAdded([...added, name.replace(/\W+/g, "_")])}
        />
      )}
    </li>
  );
}

/** The project's hosts, and those that its HTTP tools use but that are not listed yet. */
export function HostList(): ReactNode {
  const project = useProject((state) => state.project);
  const tools = useProject(({ analysis }) => analysis.tools);
  const { update } = useProjectActions();
  const [typed, setTyped] = useState("");
  const [error, setError] = useState<string>();
  const secrets = useSecrets();
  const wanted = new Map<string, string[]>();
  for (const handler of tools.map((tool) => handlerOf(project, tool))) {
    const origin = handler?.kind === "http" && originIn(handler.url);
    if (origin)
      wanted.set(origin, [...new Set([...(wanted.get(origin) ?? []), ...secretNamesIn(handler)])]);
  }
  const origins = [...new Set([...wanted.keys(), ...project.hosts.map(({ origin }) => origin)])];

  return (
    <div className="flex flex-col gap-2">
      <ul aria-label="Hosts" className="flex flex-col gap-1.5 empty:hidden">
        {origins.map((origin) => (
          <HostRow key={origin} {...{ origin, secrets }} wanted={wanted.get(origin)} />
        ))}
      </ul>
      <Form
        onSubmit={() => {
          const origin = typedOrigin(typed);
          setError(
            origin ? undefined : "Give one host, such as api.example.com or http://localhost:8080.",
          );
          if (!origin) return;
          update((before) => withHost(before, origin, true), { label: "allowing the host" });
          setTyped("");
        }}
        className="flex items-start gap-1.5"
      >
        <Field
          label={<span className="sr-only">Host to allow</span>}
          error={error}
          className="grow [&>label]:gap-0"
        >
          <Input
            code
            inputMode="url"
            placeholder="api.example.com"
            value={typed}
            onChange={({ target }) => setTyped(target.value)}
          />
        </Field>
        <Button type="submit" disabled={!typed.trim()}>
          Allow host
        </Button>
      </Form>
    </div>
  );
}
