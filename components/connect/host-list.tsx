"use client";

import { X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, IconButton } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { Switch } from "@/components/ui/switch";
import { useWorkbench } from "@/components/workbench/store";
import { allowedHosts, originIn, typedOrigin, withHost } from "@/lib/domain/reach";
import { handlerOf } from "./handler-of";

export function HostSwitch({ origin, prefix }: { origin: string; prefix?: string }): ReactNode {
  const isOn = useWorkbench(({ project }) => allowedHosts(project).includes(origin));
  const update = useWorkbench((state) => state.update);
  return (
    <Switch
      checked={isOn}
      onChange={(on) =>
        update((project) => withHost(project, origin, on), { label: "the change of hosts" })
      }
      label={
        <span className="wrap-anywhere">
          {prefix} <span className="font-mono text-xs">{origin}</span>
        </span>
      }
    />
  );
}

/** The project's hosts, and those that its HTTP tools would like. */
export function HostList(): ReactNode {
  const project = useWorkbench((state) => state.project);
  const tools = useWorkbench(({ analysis }) => analysis.tools);
  const update = useWorkbench((state) => state.update);
  const [typed, setTyped] = useState("");
  const [error, setError] = useState<string>();
  const wanted = new Set(
    tools.flatMap((tool) => {
      const handler = handlerOf(project, tool);
      return (handler?.kind === "http" && originIn(handler.url)) || [];
    }),
  );
  const origins = [...new Set([...wanted, ...project.hosts.map(({ origin }) => origin)])];

  function remove(origin: string): void {
    update(
      (before) => ({ ...before, hosts: before.hosts.filter((host) => host.origin !== origin) }),
      {
        label: "removing the host",
      },
    );
  }

  return (
    <div className="flex flex-col gap-2">
      <ul aria-label="Hosts" className="empty:hidden">
        {origins.map((origin) => (
          <li key={origin} className="flex min-h-7 items-center justify-between gap-2">
            <HostSwitch origin={origin} />
            {!wanted.has(origin) && (
              <IconButton size="sm" label={`Remove ${origin}`} onClick={() => remove(origin)}>
                <X />
              </IconButton>
            )}
          </li>
        ))}
      </ul>
      <form
        onSubmit={(event) => {
          event.preventDefault();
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
            inputMode="url"
            spellCheck={false}
            placeholder="api.example.com"
            className="font-mono text-xs"
            value={typed}
            onChange={({ target }) => setTyped(target.value)}
          />
        </Field>
        <Button type="submit" disabled={!typed.trim()}>
          Allow host
        </Button>
      </form>
    </div>
  );
}
