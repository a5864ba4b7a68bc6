import { Play } from "lucide-react";
import { lazy, type ReactNode, useState } from "react";
import { api } from "@/components/api/client";
import { useProject } from "@/components/project/store";
import { Callout, ErrorCallout } from "@/components/ui/callout";
import { Disclosure } from "@/components/ui/disclosure";
import { Link } from "@/components/ui/navigation";
import { modelLabel } from "@/lib/models/providers";
import { listed, plural } from "@/lib/utils/phrases";
import { defaultChoices, type PlanChoices, planOf, variantOptions } from "./plan-of";
import { StartFooter } from "./start-footer";
import { useEstimate } from "./use-estimate";

const SetupFields = lazy(() => import("./setup-fields"));

export function Setup(): ReactNode {
  const projectId = useProject((state) => state.projectId);
  const project = useProject((state) => state.project);
  const [changed, setChanged] = useState<Partial<PlanChoices>>({});
  const choices = { ...defaultChoices(project), ...changed };
  const plan = planOf(project, choices);
  const lacking =
    (plan.arms.length === 0 && "Choose at least one variant and one set of guards.") ||
    (choices.models.some(({ id }) => !id) && "Choose a model in the set-up.");
  const estimate = useEstimate(lacking ? undefined : plan);
  const isUnedited = plan.arms.length === 1 && variantOptions(project).length === 1;

  return (
    <section aria-label="New experiment" className="rounded-lg border">
      <div className="flex flex-col gap-2 p-4 pb-3">
        <div>
          <h2 className="wrap-anywhere font-semibold text-base">
            {isUnedited ? "Measure your tools as written" : plan.name || "New experiment"}
          </h2>
          <p className="text-muted">
            <Link
              href={`/p/${projectId}/cases`}
              className="underline decoration-line-strong underline-offset-2"
            >
              {plural(project.cases.length, "case")}
            </Link>
            {choices.repeats > 1 && `, ${choices.repeats} times each`} ·{" "}
            {listed(choices.models.map(modelLabel))}
            {choices.withFaults && project.faults.length > 0 && " · with injected faults"}
          </p>
        </div>
        {isUnedited && (
          <p className="text-muted">
            This shows which tools get confused. Then{" "}
            <Link href={`/p/${projectId}`} className="link">
              sharpen a description
            </Link>{" "}
            and come back for a verdict on the change.
          </p>
        )}
        <Disclosure summary="Variants, models, guards, repeats and budget">
          <SetupFields
            choices={choices}
            change={(fields) => setChanged({ ...changed, ...fields })}
          />
        </Disclosure>
        {choices.allowWrites && (
          <Callout tone="wait">Tools will change real systems, in every run.</Callout>
        )}
        <ErrorCallout error={estimate.error} />
      </div>
      <StartFooter
        label="Estimate"
        estimate={estimate}
        otherwise={lacking || (!estimate.error && "Estimating…")}
        Icon={Play}
        action="Run experiment"
        start={async (projectId) => (await api.experiments.start({ projectId, plan })).experimentId}
      />
    </section>
  );
}
