import { Play } from "lucide-react";
import { lazy, type ReactNode, useState } from "react";
import { api } from "@/components/api/client";
import { useUrlState } from "@/components/browser/use-url-state";
import { useProject } from "@/components/project/store";
import { Button } from "@/components/ui/button";
import { Callout, ErrorCallout } from "@/components/ui/callout";
import { Disclosure } from "@/components/ui/disclosure";
import { Link } from "@/components/ui/navigation";
import { modelLabel } from "@/lib/models/providers";
import { listed, plural } from "@/lib/utils/phrases";
import { defaultChoices, type PlanChoices, planOf, variantOptions, withAgent } from "./plan-of";
import { StartFooter } from "./start-footer";
import { useAgent } from "./use-agent";
import { useEstimate } from "./use-estimate";

const SetupFields = lazy(() => import("./setup-fields"));

export function Setup(): ReactNode {
  const projectId = useProject((state) => state.projectId);
  const project = useProject((state) => state.project);
  const [changed, setChanged] = useState<Partial<PlanChoices>>({});
  const { agent, isLoading } = useAgent();
  const chosen = { ...defaultChoices(project), ...changed };
  const choices = agent ? withAgent(project, chosen) : chosen;
  const [query, setUrlState] = useUrlState();
  const only = project.cases.find(({ id }) => id === query.get("only"));
  const plan = { ...planOf(project, choices), ...(only && { caseIds: [only.id] }) };
  const lacking =
    (plan.arms.length === 0 && "Choose at least one variant and one set of guards.") ||
    (choices.models.some(({ id }) => !id) && "Choose a model in the set-up.");
  const estimate = useEstimate(lacking || isLoading ? undefined : plan);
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
              href={`/p/${projectId}/cases${only ? `?case=${encodeURIComponent(only.id)}` : ""}`}
              className="underline decoration-line-strong underline-offset-2"
            >
              {plural(only ? 1 : project.cases.length, "case")}
            </Link>
            {choices.repeats > 1 && `, ${choices.repeats} times each`} ·{" "}
            {agent ? "your agent" : listed(choices.models.map(modelLabel))}
            {choices.withFaults && project.faults.length > 0 && " · with injected faults"}
          </p>
        </div>
        {only && (
          <p className="flex items-center gap-2">
            <span className="truncate">“{only.prompt}”</span>
            {project.cases.length > 1 && (
              <Button size="sm" onClick={() => setUrlState({ only: undefined })}>
                Use all {plural(project.cases.length, "case")}
              </Button>
            )}
          </p>
        )}
        <Disclosure
          summary={
            agent ? "Variants, repeats and budget" : "Variants, models, guards, repeats and budget"
          }
        >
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
