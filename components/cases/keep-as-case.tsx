"use client";

import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { Button } from "@/components/ui/button";
import { CaseKeeper } from "./case-keeper";

/** The case expects what the run did, which is often the very mistake, so changing it is one more click. */
export function KeepAsCase({ runId }: { runId: string }): ReactNode {
  return (
    <CaseKeeper>
      {(keep, busy) => (
        <Button
          size="sm"
          variant="ghost"
          disabled={busy}
          onClick={() => keep(() => api.cases.fromRun({ runId }))}
        >
          Keep as a case
        </Button>
      )}
    </CaseKeeper>
  );
}
