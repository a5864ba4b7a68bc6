import { skipToken, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { api, queries } from "@/components/api/client";
import { useOperation } from "@/components/api/use-operation";
import { CodeBlock } from "@/components/code/code-block";
import { useOpenProject } from "@/components/project/store";
import { Button, buttonClass } from "@/components/ui/button";
import { Callout, ErrorCallout } from "@/components/ui/callout";
import { Dialog } from "@/components/ui/dialog";
import { Form } from "@/components/ui/form";
import { Link } from "@/components/ui/navigation";
import { Segmented } from "@/components/ui/segmented";
import { Spinner } from "@/components/ui/spinner";
import { TextField } from "@/components/ui/text-field";
import { AGENT_PROVIDERS } from "@/lib/domain/agent-providers";
import type { RecorderAddress } from "@/lib/domain/captured";
import { newProject } from "@/lib/domain/new-project";
import { CONNECTED_POLL_MS } from "./use-agent-activity";

const PROVIDER_OPTIONS = AGENT_PROVIDERS.map(({ label }) => ({ label, value: label }));

type AddressProps = { address: RecorderAddress; variable: string; onRemove: () => void };

function Address({ address: { path, upstream }, variable, onRemove }: AddressProps): ReactNode {
  const known = AGENT_PROVIDERS.find(({ baseUrl }) => baseUrl === upstream);
  return (
    <div className="flex flex-col gap-1">
      <div className="flex items-center justify-between gap-2">
        <p className="wrap-anywhere text-muted text-xs">Forwards to {upstream}</p>
        <Button size="sm" variant="ghost" onClick={onRemove}>
          Remove
        </Button>
      </div>
      <CodeBlock
        label="Base URL to set"
        text={`${known?.variables[0] ?? variable}=${location.origin}${path}`}
      />
    </div>
  );
}

type StatusProps = { projectId: string; since: number; onOpen: () => void };

function FirstRequest({ projectId, since, onOpen }: StatusProps): ReactNode {
  const { data } = useQuery(
    queries.recorder.activity.queryOptions({
      input: { projectId },
      refetchInterval: CONNECTED_POLL_MS,
    }),
  );
  const run = data?.latestRun;
  if (!run || run.startedAt < since) {
    return (
      <p className="flex items-center gap-2 text-muted">
        <Spinner />
        Waiting for the first request
      </p>
    );
  }
  const open = (
    <Link href={`/p/${projectId}`} className={buttonClass({ size: "sm" })} onClick={onOpen}>
      Open the run
    </Link>
  );
  return (
    <Callout tone="success" title="Your agent is connected" action={open}>
      <p className="truncate">{run.prompt}</p>
    </Callout>
  );
}

/** It records into the open project, or else into a new one. */
export default function ConnectAgentDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [projectId, setProjectId] = useState(useOpenProject()?.projectId);
  const [provider, setProvider] = useState(AGENT_PROVIDERS[0]);
  const [upstream, setUpstream] = useState(provider.baseUrl);
  const { run, busy, error } = useOperation();
  const { data: addresses = [], refetch } = useQuery(
    queries.recorder.addresses.queryOptions({ input: projectId ? { projectId } : skipToken }),
  );

  function chooseProvider(label: string): void {
    const chosen = AGENT_PROVIDERS.find((each) => each.label === label) ?? provider;
    setProvider(chosen);
    setUpstream(chosen.baseUrl);
  }

  async function connect(): Promise<void> {
    const id = projectId ?? (await api.projects.create(newProject({ name: "My agent" }))).id;
    try {
      await api.recorder.connect({ projectId: id, upstream });
    } finally {
      setProjectId(id);
    }
    if (projectId) await refetch();
  }

  return (
    <Dialog
      title="Connect your agent"
      description="Its requests pass through Whetstone to its provider. No key is kept."
      onClose={onClose}
    >
      <div className="flex flex-col gap-2.5">
        <h3 className="mt-1 font-medium">
          Start it like this, and open the address that is printed
        </h3>
        <CodeBlock label="Command" text="whetstone watch -- python agent.py" />
        <hr className="my-1.5" />
        <h3 className="font-medium">Or, if it is deployed, give it another base URL</h3>
        <Form className="flex flex-col gap-2.5" onSubmit={() => run(connect)}>
          <Segmented
            label="The API that it uses"
            options={PROVIDER_OPTIONS}
            value={provider.label}
            onChange={chooseProvider}
          />
          <div className="flex flex-wrap items-end gap-2">
            <div className="grow basis-56">
              <TextField
                label="The base URL that it uses now"
                type="url"
                required
                value={upstream}
                onChange={setUpstream}
              />
            </div>
            <Button type="submit" variant="primary" disabled={busy}>
              Get a base URL
            </Button>
          </div>
          <ErrorCallout error={error} />
        </Form>
        {addresses.map((address) => (
          <Address
            key={address.path}
            address={address}
            variable={provider.variables[0]}
            onRemove={() => run(() => api.recorder.disconnect(address).then(() => refetch()))}
          />
        ))}
        {projectId && addresses[0] && (
          <>
            <p className="text-faint text-xs">
              Set it in your agent's environment, or give the URL to its SDK. Keep it private: it
              holds a token that lets anyone add runs to this project.
            </p>
            <div role="status">
              <FirstRequest projectId={projectId} since={addresses[0].createdAt} onOpen={onClose} />
            </div>
          </>
        )}
      </div>
    </Dialog>
  );
}
