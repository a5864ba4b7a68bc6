import { Play } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { api } from "@/components/api/client";
import { BudgetFields } from "@/components/budget/budget-fields";
import { useProject } from "@/components/project/store";
import { Disclosure } from "@/components/ui/disclosure";
import type { Budget } from "@/lib/domain/experiment";
import {
  guardsStudy,
  modelsStudy,
  STUDY_NAMES,
  type Study,
  type StudyKind,
  toolsetSizeStudy,
} from "@/lib/experiments/studies/plans";
import { isFree } from "@/lib/models/providers";
import { ModelList } from "../model-list";
import { StartFooter } from "../start-footer";
import { useEstimate } from "../use-estimate";

type Props = { kind: StudyKind; about: string; study: Study; children?: ReactNode };

function StudyCard({ kind, about, study, children }: Props): ReactNode {
  const [budget, setBudget] = useState<Budget>({});
  const isPaid = !("lacking" in study) && !study.arms.every(({ model }) => isFree(model));
  const plan = "lacking" in study ? undefined : { ...study, budget: isPaid ? budget : {} };
  const estimate = useEstimate(plan);
  return (
    <section
      aria-label={STUDY_NAMES[kind]}
      className="row-span-2 grid min-w-0 grid-cols-1 grid-rows-subgrid gap-0 rounded-lg border"
    >
      <div className="flex flex-col gap-2 p-3">
        <div>
          <h3 className="font-semibold">{STUDY_NAMES[kind]}</h3>
          <p className="text-pretty text-muted">{about}</p>
        </div>
        {children}
        {isPaid && (
          <Disclosure summary="Budget">
            <div className="grid gap-3 py-2">
              <BudgetFields budget={budget} onChange={setBudget} />
            </div>
          </Disclosure>
        )}
      </div>
      <StartFooter
        label="Cost of the study"
        estimate={estimate}
        otherwise={"lacking" in study ? study.lacking : (estimate.error ?? "Estimating…")}
        Icon={Play}
        action="Run study"
        isMinor
        start={async (projectId) =>
          plan && (await api.experiments.start({ projectId, plan })).experimentId
        }
      />
    </section>
  );
}

export default function StudyCards(): ReactNode {
  const project = useProject((state) => state.project);
  const toolCount = useProject(({ analysis }) => analysis.edited.length);
  const [models, setModels] = useState([project.model]);
  const guards = useMemo(() => guardsStudy(project), [project]);
  const sizes = useMemo(() => toolsetSizeStudy(project, toolCount), [project, toolCount]);
  const agreement = useMemo(() => modelsStudy(project, models), [project, models]);
  return (
    <div className="grid gap-3 md:grid-cols-3">
      <StudyCard
        kind="guards"
        about="Success under injected faults, as validation, parallel calls, retries and your edits are added in turn."
        study={guards}
      />
      <StudyCard
        kind="toolset-size"
        about="Accuracy as the toolset grows from 5 tools to all of them, with and without a shortlist."
        study={sizes}
      />
      <StudyCard
        kind="models"
        about="The same cases on each model, and where they differ."
        study={agreement}
      >
        <ModelList models={models} onChange={setModels} />
      </StudyCard>
    </div>
  );
}
