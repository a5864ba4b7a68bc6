import type { ReactNode } from "react";
import { buttonClass } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Mark } from "@/components/ui/mark";

export default function NotFound(): ReactNode {
  return (
    <main className="flex grow">
      <EmptyState
        icon={<Mark />}
        title="There is nothing at this address"
        action={
          <a href="/" className={buttonClass()}>
            Open the workbench
          </a>
        }
      >
        The project or run may have been deleted, or its link revoked.
      </EmptyState>
    </main>
  );
}
