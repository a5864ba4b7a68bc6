import { skipToken } from "@tanstack/react-query";
import { Sparkles } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api, queries } from "@/components/api/client";
import { BudgetFields } from "@/components/budget/budget-fields";
import { ModelButton } from "@/components/model/model-button";
import { useProject } from "@/components/project/store";
import { useSavedQuery } from "@/components/project/use-saved-query";
import { Disclosure } from "@/components/ui/disclosure";
import { Group } from "@/components/ui/group";
import { NumberField } from "@/components/ui/number-input";
import { LIMITS } from "@/lib/domain/limits";
import type { OptimizeRequest } from "@/lib/domain/optimization";
import { StartFooter } from "../start-footer";
import { useAgent } from "../use-agent";

type Choices = Pick<OptimizeRequest, "agent" | "rewriter" | "rounds" | "budget">;

export function OptimizerCard(): ReactNode {
  const projectId = useProject((state) => state.projectId);
  const model = useProject(({ project }) => project.model);
  const [changed, setChanged] = useState<Partial<Choices>>({});
  const { agent, isLoading } = useAgent();
  const choices: Choices = { agent, rewriter: model, rounds: 3, budget: {}, ...changed };
  const { rewriter } = choices;
  const change = (fields: Partial<Choices>): void => setChanged({ ...changed, ...fields });
  const hasModels = Boolean(model.id && rewriter.id);
  const asked = useSavedQuery(
    queries.optimizer.estimate.queryOptions({
      input: hasModels && !isLoading ? { projectId, plan: choices } : skipToken,
    }),
  );
  const { estimate, refusal = asked.error } = asked.value ?? {};

  return (
    <section aria-label="Optimizer" className="rounded-lg border">
      <div className="flex flex-col gap-2 p-4 pb-3">
        <div>
          <h2 className="font-semibold text-base">Let Whetstone find the fixes</h2>
          <p className="wrap-anywhere text-pretty text-muted">
            It tries new descriptions, names, schemas and prompts on the cases that fail, and keeps
            what helps. The verdict comes from cases that it never saw
            {agent && ", run on your agent"}.
          </p>
        </div>
        <Disclosure summary="Rewriter, rounds and budget" className="-ml-0.5">
          <div className="grid grid-cols-2 gap-3 py-2 sm:grid-cols-[2fr_1fr_1.3fr_1.3fr]">
            <Group label="Rewriter">
              <ModelButton
                label="Rewriter"
                value={rewriter}
                onChange={(rewriter) => change({ rewriter })}
              />
            </Group>
            <NumberField
              label="Rounds"
              required
              min={1}
              max={LIMITS.rounds}
              value={choices.rounds}
              onChange={(rounds = 1) => change({ rounds })}
            />
            <BudgetFields budget={choices.budget} onChange={(budget) => change({ budget })} />
          </div>
        </Disclosure>
      </div>
      <StartFooter
        label="Cost of optimizing"
        estimate={{ value: estimate, loading: asked.loading }}
        otherwise={hasModels ? (refusal ?? "Estimating…") : "Choose a model."}
        Icon={Sparkles}
        action="Optimize"
        start={async () =>
          `optimizer/${(await api.optimizer.start({ projectId, plan: choices })).optimizationId}`
        }
      />
    </section>
  );
}
