import { Link2Off } from "lucide-react";
import type { ReactNode } from "react";
import { EmptyState } from "@/components/ui/empty-state";
import { ShareHeader } from "./share-header";

export function Revoked({ what = "a run" }: { what?: string }): ReactNode {
  return (
    <>
      <ShareHeader title="Shared link" />
      <main className="flex grow">
        <EmptyState icon={<Link2Off />} title={`This link does not open ${what}`}>
          It was revoked or has expired, or part of its address is missing. Ask whoever sent it for
          a new one.
        </EmptyState>
      </main>
    </>
  );
}
