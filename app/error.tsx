"use client";

import { CircleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";

export default function ErrorPage({ error }: { error: Error & { digest?: string } }): ReactNode {
  return (
    <main className="flex grow">
      <EmptyState
        icon={<CircleAlert />}
        title="This page ran into an error"
        action={<Button onClick={() => location.reload()}>Reload</Button>}
      >
        {error.digest ? `The server's log has the details, under ${error.digest}.` : error.message}
      </EmptyState>
    </main>
  );
}
