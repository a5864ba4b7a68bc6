"use client";

import { CircleCheck } from "lucide-react";
import type { ReactNode } from "react";
import { useProject } from "@/components/project/store";
import { Dialog } from "@/components/ui/dialog";
import { EmptyState } from "@/components/ui/empty-state";
import { ConflictList } from "./conflict-list";
import { FindingList } from "./finding-list";
import { RulesOff } from "./rules-off";

export default function FindingsDialog({ onClose }: { onClose: () => void }): ReactNode {
  const findings = useProject(({ analysis }) => analysis.findings);
  const groups = [
    { label: "The set as a whole", findings: findings.filter(({ tools }) => tools.length === 0) },
    { label: "Between tools", findings: findings.filter(({ tools }) => tools.length > 1) },
    { label: "Single tools", findings: findings.filter(({ tools }) => tools.length === 1) },
  ].filter((group) => group.findings.length > 0);
  return (
    <Dialog size="lg" title="All findings" onClose={onClose}>
      <div className="flex flex-col gap-4">
        <ConflictList />
        <RulesOff />
        {groups.map((group) => (
          <section key={group.label}>
            <h3 className="eyebrow mb-1.5">{group.label}</h3>
            <FindingList {...group} onLeave={onClose} />
          </section>
        ))}
        {groups.length === 0 && (
          <EmptyState icon={<CircleCheck />} title="Nothing to flag">
            Ask a question to see how a model uses these tools.
          </EmptyState>
        )}
      </div>
    </Dialog>
  );
}
