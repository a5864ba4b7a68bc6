import { skipToken } from "@tanstack/react-query";
import { ListChecks } from "lucide-react";
import type { ReactNode } from "react";
import { queries } from "@/components/api/client";
import { EstimateLine } from "@/components/budget/estimate-line";
import DraftCasesDialog, { type Drafted } from "@/components/cases/draft-cases-dialog";
import { useProject } from "@/components/project/store";
import { useSavedQuery } from "@/components/project/use-saved-query";
import { Button } from "@/components/ui/button";
import type { Budget } from "@/lib/domain/experiment";
import { modelLabel } from "@/lib/models/providers";
import { plural } from "@/lib/utils/phrases";
import { useAgent } from "./use-agent";

type Props = { onRun: (budget: Budget) => void; onClose: () => void };

function AddAndRun({ kept, left, add, onRun }: Drafted & Pick<Props, "onRun">): ReactNode {
  const projectId = useProject((state) => state.projectId);
  const model = useProject(({ project }) => project.model);
  const { agent } = useAgent();
  const input = { projectId, against: "source", budget: left, agent, cases: kept } as const;
  const estimate = useSavedQuery(
    queries.experiments.estimateRerun.queryOptions({ input: kept.length > 0 ? input : skipToken }),
  );
  return (
    <>
      {kept.length > 0 && (
        <div role="status" aria-label="Estimate of the run" className="min-w-0 grow basis-56">
          <p className="text-faint text-xs">On {agent ? "your agent" : modelLabel(model)}</p>
          <EstimateLine estimate={estimate.value} otherwise={estimate.error ?? "Estimating…"} />
        </div>
      )}
      <Button disabled={kept.length === 0} onClick={add}>
        Only add
      </Button>
      <Button
        variant={kept.length > 0 ? "primary" : "secondary"}
        disabled={kept.length === 0 || estimate.loading || !estimate.value}
        onClick={() => {
          add();
          onRun(left);
        }}
      >
        <ListChecks /> Add and run {kept.length > 0 ? plural(kept.length, "case") : "cases"}
      </Button>
    </>
  );
}

/** From tools to a first result: drafts cases and runs them, within one budget. */
export default function FirstCasesDialog({ onRun, onClose }: Props): ReactNode {
  return (
    <DraftCasesDialog
      onClose={onClose}
      footer={(drafted) => <AddAndRun {...drafted} onRun={onRun} />}
    />
  );
}
