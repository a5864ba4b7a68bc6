import type { ReactNode } from "react";
import { useProject } from "@/components/project/store";
import { Badge } from "@/components/ui/badge";
import { InlineCode } from "@/components/ui/inline-code";
import { Link } from "@/components/ui/navigation";
import type { FindingCheck } from "@/lib/lint/check-findings";

const LOOKS = {
  confirmed: { label: "Confirmed", tone: "failure" },
  cleared: { label: "Cleared", tone: "success" },
  untested: { label: "Not tested", tone: "neutral" },
} as const;

export function CheckLine({ verdict, words, runId }: FindingCheck): ReactNode {
  const projectId = useProject((state) => state.projectId);
  return (
    <p className="wrap-anywhere pr-2.5 pb-2 pl-8 text-muted text-xs">
      <Badge tone={LOOKS[verdict].tone}>{LOOKS[verdict].label}</Badge> <InlineCode text={words} />{" "}
      {runId && (
        <Link href={`/p/${projectId}/runs/${runId}`} className="link whitespace-nowrap">
          Open the run
        </Link>
      )}
    </p>
  );
}
