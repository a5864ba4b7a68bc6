"use client";

import { useMutation } from "@tanstack/react-query";
import { RefreshCw, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { withSource } from "@/components/project/project-changes";
import { useProject, useProjectActions } from "@/components/project/store";
import { IconButton } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Checkbox } from "@/components/ui/checkbox";
import { Spinner } from "@/components/ui/spinner";
import { Switch } from "@/components/ui/switch";
import { addressText, scopeOf, serverSource } from "@/lib/domain/mcp-servers";
import { signInUrlOf } from "@/lib/domain/mcp-sign-in";
import type { McpToolListing } from "@/lib/domain/network-access";
import { secretNamesIn } from "@/lib/domain/secret-references";
import type { McpServer, ServerAddress, Source } from "@/lib/domain/source";
import { plural } from "@/lib/utils/phrases";
import { resultOf } from "@/lib/utils/result";
import { headerLines } from "./header-lines";
import { SecretList } from "./secret-list";
import { ServerInstructions } from "./server-instructions";
import { SignedIn, SignInPrompt } from "./sign-in";

/** Everything that will run or be sent, because the user agrees to it by turning the server on. */
function detailsOf(address: ServerAddress): string {
  if ("url" in address) return headerLines(address.headers);
  const variables = Object.entries(address.env).map(([name, value]) => `${name}=${value}`);
  return [...variables, ...(address.cwd ? [`in ${address.cwd}`] : [])].join("\n");
}

/** The server's tools, or the page on which to sign in to it first. */
async function listOrBeginSignIn(
  address: ServerAddress,
): Promise<McpToolListing & { signInPage?: string }> {
  const { needsSignIn, ...listing } = await api.connections.listTools(address);
  if (!needsSignIn) return listing;
  const signInPage = await api.connections.beginSignIn({ address, origin: location.origin });
  return { ...listing, signInPage };
}

export function ServerCard({
  sourceId,
  server,
}: {
  sourceId: string;
  server: McpServer;
}): ReactNode {
  const { update, saveNow } = useProjectActions();
  const count = useProject(
    ({ analysis }) => analysis.tools.filter(({ place }) => place.sourceId === sourceId).length,
  );
  const listing = useMutation({ mutationFn: listOrBeginSignIn });
  const busy = listing.isPending;
  const { name, address, on, trusted } = server;
  const names = secretNamesIn(address);
  const url = signInUrlOf(address);
  const signInPage = listing.data?.signInPage;

  function change(label: string, changed: (source: Source, now: McpServer) => Source): void {
    update(
      (project) =>
        withSource(project, sourceId, (source) => changed(source, source.server ?? server)),
      { label },
    );
  }

  async function connect(): Promise<void> {
    const listed = await listing.mutateAsync(address).catch(() => undefined);
    if (!listed || listed.signInPage) return;
    const { text, instructions } = listed;
    // If the address changed meanwhile, this list and this consent were for another server.
    change(`connecting ${name}`, (source, now) =>
      now.address === address
        ? serverSource(sourceId, { ...now, on: true, instructions }, text)
        : source,
    );
  }

  function stop(label: string, changed: Parameters<typeof change>[1]): void {
    change(label, changed);
    listing.reset();
    // Saved first, or a run that is under way could start the server again.
    void saveNow().then(() => resultOf(api.connections.disconnect(address)));
  }
  const turnOff = (): void =>
    stop(`turning off ${name}`, (source, now) => ({ ...source, server: { ...now, on: false } }));

  return (
    <section aria-label={`Server ${name}`} className="flex flex-col gap-2 rounded-lg border p-3">
      <div className="flex h-6 items-center gap-2">
        <Switch
          checked={on || busy}
          disabled={busy}
          label={<span className="truncate font-medium">{name}</span>}
          className="min-w-0"
          onChange={(wanted) => (wanted ? connect() : turnOff())}
        />
        <span
          role="status"
          className="flex grow items-center gap-1.5 whitespace-nowrap text-faint text-xs"
        >
          {busy && <Spinner />}
          {busy
            ? "Connecting…"
            : signInPage
              ? "Needs a sign-in"
              : on
                ? plural(count, "tool")
                : "Off"}
        </span>
        {on && (
          <IconButton
            size="sm"
            label="Reconnect and list its tools again"
            disabled={busy}
            onClick={connect}
          >
            <RefreshCw />
          </IconButton>
        )}
        <IconButton
          size="sm"
          label={`Remove ${name}`}
          disabled={busy}
          onClick={() => stop(`removing ${name}`, (source) => ({ ...source, files: [] }))}
        >
          <Trash2 />
        </IconButton>
      </div>
      <div className="wrap-anywhere whitespace-pre-wrap rounded-md bg-hover px-2.5 py-1.5 font-mono text-xs">
        <p>{addressText(address)}</p>
        <p className="text-muted">{detailsOf(address)}</p>
      </div>
      {!on && !busy && "command" in address && (
        <p className="text-muted text-xs">
          Turning it on runs this command on Whetstone's machine, outside the sandbox.
        </p>
      )}
      <SecretList key={names.join()} scope={scopeOf(address)} names={names} />
      {url && signInPage && <SignInPrompt url={url} page={signInPage} onSignedIn={connect} />}
      {url && !signInPage && <SignedIn url={url} onSignOut={turnOff} />}
      {on && (
        <Checkbox
          label="Trust its read-only annotations, so that those calls can be retried and cached"
          className="text-xs"
          checked={trusted}
          onChange={(trusted) =>
            change("the change of trust", (source, now) => ({
              ...source,
              server: { ...now, trusted },
            }))
          }
        />
      )}
      {count > 0 && <ServerInstructions server={server} />}
      {listing.error && (
        <Callout tone="failure" title="It did not connect" message={listing.error.message} />
      )}
      {listing.data?.warnings.map((warning) => (
        <Callout key={warning} tone="wait" message={warning} />
      ))}
    </section>
  );
}
