"use client";

import { useQuery } from "@tanstack/react-query";
import { ExternalLink, KeyRound } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { queries } from "@/components/api/client";
import { useOperation } from "@/components/api/use-operation";
import { Button, buttonClass } from "@/components/ui/button";
import { ErrorCallout } from "@/components/ui/callout";
import { signInEntry } from "@/lib/domain/mcp-sign-in";
import type { SecretEntry } from "@/lib/domain/network-access";
import { useSecrets } from "./use-secrets";

const POLL_MS = 1_000;

function hasSignIn(entries: SecretEntry[] | undefined, url: string): boolean {
  const { name, scope } = signInEntry(url);
  return entries?.some((entry) => entry.name === name && entry.scope === scope) ?? false;
}

type PromptProps = { url: string; page: string; onSignedIn: () => void };

/** The link to a server's sign-in page, which opens in another tab. This one waits for the token. */
export function SignInPrompt({ url, page, onSignedIn }: PromptProps): ReactNode {
  const [isWaiting, setWaiting] = useState(false);
  const { data, isFetchedAfterMount } = useQuery({
    ...queries.secrets.list.queryOptions(),
    refetchOnMount: "always",
    refetchInterval: isWaiting && POLL_MS,
    refetchIntervalInBackground: true,
  });
  const isSignedIn = isWaiting && isFetchedAfterMount && hasSignIn(data, url);
  const finish = useEffectEvent(onSignedIn);
  useEffect(() => {
    if (isSignedIn) finish();
  }, [isSignedIn]);

  return (
    <div className="flex flex-wrap items-center gap-x-3 gap-y-1.5">
      <a
        href={page}
        target="_blank"
        rel="noreferrer"
        className={buttonClass({ variant: "primary", size: "sm" })}
        onClick={() => setWaiting(true)}
        onAuxClick={() => setWaiting(true)}
      >
        Sign in <ExternalLink />
      </a>
      <p className="wrap-anywhere text-muted text-xs">
        {isWaiting ? "Waiting for you to finish in the other tab…" : `at ${new URL(page).host}`}
      </p>
    </div>
  );
}

/** Shown while Whetstone holds a token for the server. */
export function SignedIn({ url, onSignOut }: { url: string; onSignOut: () => void }): ReactNode {
  const secrets = useSecrets();
  const { run, error } = useOperation();
  if (!hasSignIn(secrets.entries, url)) return null;
  return (
    <>
      <div className="flex items-center gap-2 text-xs">
        <KeyRound className="text-faint" />
        <span className="grow">Signed in</span>
        <Button
          size="sm"
          onClick={() => run(() => secrets.remove(signInEntry(url)).then(onSignOut))}
        >
          Sign out
        </Button>
      </div>
      <ErrorCallout error={error} />
    </>
  );
}
