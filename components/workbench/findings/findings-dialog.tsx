"use client";

import { CircleCheck } from "lucide-react";
import type { ReactNode } from "react";
import { useProject } from "@/components/project/store";
import { Dialog } from "@/components/ui/dialog";
import { Disclosure } from "@/components/ui/disclosure";
import { EmptyState } from "@/components/ui/empty-state";
import { byEvidence, matters } from "@/lib/lint/check-findings";
import { plural } from "@/lib/utils/phrases";
import { CheckPanel } from "./check-panel";
import { ConflictList } from "./conflict-list";
import { FindingList } from "./finding-list";
import { RulesOff } from "./rules-off";
import { useCheck } from "./use-check";

const FEW = 5;

export default function FindingsDialog({ onClose }: { onClose: () => void }): ReactNode {
  const unchecked = useProject(({ analysis }) => analysis.findings);
  const check = useCheck();
  const findings = byEvidence(unchecked.map((one) => ({ ...one, check: check.judge(one) })));
  const first = findings.filter(matters);
  const cleared = findings.filter((one) => one.check?.verdict === "cleared");
  const notes = findings.filter((one) => !matters(one) && one.check?.verdict !== "cleared");
  return (
    <Dialog
      size="lg"
      title="All findings"
      onClose={onClose}
      footer={findings.length > 0 && <CheckPanel check={check} />}
    >
      <div className="flex flex-col gap-3">
        <ConflictList />
        {first.length > 0 && (
          <section>
            <h3 className="eyebrow mb-1.5">Fix first</h3>
            <FindingList label="Fix first" findings={first} firstCount={FEW} onLeave={onClose} />
          </section>
        )}
        {findings.length === 0 && (
          <EmptyState icon={<CircleCheck />} title="Nothing to flag">
            Ask a question to see how a model uses these tools.
          </EmptyState>
        )}
        <div className="flex flex-col gap-1">
          {notes.length > 0 && (
            <Disclosure summary={plural(notes.length, "note")} defaultOpen={first.length === 0}>
              <FindingList label="Notes" findings={notes} onLeave={onClose} />
            </Disclosure>
          )}
          {cleared.length > 0 && (
            <Disclosure summary={`${cleared.length} cleared on your model`}>
              <FindingList label="Cleared" findings={cleared} onLeave={onClose} />
            </Disclosure>
          )}
          <RulesOff />
        </div>
      </div>
    </Dialog>
  );
}
