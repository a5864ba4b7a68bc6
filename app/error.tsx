"use client";

import { CircleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";

type PageError = Error & { digest?: string };

function explain({ name, digest, message }: PageError): string {
  if (name === "ChunkLoadError") {
    return "A part of it could not be fetched. Check that Whetstone's server is still running, then reload.";
  }
  return digest ? `The server's log has the details, under ${digest}.` : message;
}

export default function ErrorPage({ error }: { error: PageError }): ReactNode {
  return (
    <main className="flex grow">
      <EmptyState
        icon={<CircleAlert />}
        title="This page ran into an error"
        action={<Button onClick={() => location.reload()}>Reload</Button>}
      >
        {explain(error)}
      </EmptyState>
    </main>
  );
}
