"use client";

import type { ReactNode } from "react";
import { useNewProject } from "@/components/project/use-new-project";
import { Button } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import type { ExampleSummary } from "@/lib/domain/project";

export function NoProjects({ examples }: { examples: ExampleSummary[] }): ReactNode {
  const { createBlank, createFromExample, busy, error } = useNewProject();
  return (
    <main className="flex grow">
      <EmptyState
        title="No projects"
        action={
          <>
            <Button variant="primary" disabled={busy} onClick={createBlank}>
              New blank project
            </Button>
            {examples.map(({ id, name, summary }) => (
              <Button
                key={id}
                title={summary}
                disabled={busy}
                onClick={() => createFromExample(id)}
              >
                {name}
              </Button>
            ))}
          </>
        }
      >
        {error ?? "Start with your own tools, or from an example."}
      </EmptyState>
    </main>
  );
}
