import type { ReactNode } from "react";
import { BudgetFields } from "@/components/budget/budget-fields";
import { useProject } from "@/components/project/store";
import { Checkbox } from "@/components/ui/checkbox";
import { Group } from "@/components/ui/group";
import { NumberField } from "@/components/ui/number-input";
import { LIMITS } from "@/lib/domain/limits";
import { toggled } from "@/lib/utils/collections";
import { plural } from "@/lib/utils/phrases";
import { ModelList } from "./model-list";
import { guardOptions, type PlanChoices, variantOptions } from "./plan-of";

type Props = { choices: PlanChoices; change: (fields: Partial<PlanChoices>) => void };

export default function SetupFields({ choices, change }: Props): ReactNode {
  const project = useProject((state) => state.project);
  const { variantIds, guards, budget, agent } = choices;
  return (
    <div className="flex flex-col gap-5 py-2">
      <div className="grid gap-5 sm:grid-cols-3">
        <Group label="Variants">
          {variantOptions(project).map(({ id, name, edits }) => (
            <Checkbox
              key={id}
              label={edits.length > 0 ? `${name} (${plural(edits.length, "edit")})` : name}
              checked={variantIds.includes(id)}
              onChange={(on) => change({ variantIds: toggled(variantIds, id, on) })}
            />
          ))}
        </Group>
        {!agent && (
          <>
            <ModelList models={choices.models} onChange={(models) => change({ models })} />
            <Group label="Guards">
              {[...guardOptions(project).keys()].map((name) => (
                <Checkbox
                  key={name}
                  label={name}
                  checked={guards.includes(name)}
                  onChange={(on) => change({ guards: toggled(guards, name, on) })}
                />
              ))}
            </Group>
          </>
        )}
      </div>
      <div className="grid grid-cols-2 gap-3 sm:grid-cols-4">
        <NumberField
          label="Repeats"
          required
          min={1}
          value={choices.repeats}
          onChange={(repeats = 1) => change({ repeats })}
        />
        <NumberField
          label="Runs at once"
          required
          min={1}
          max={LIMITS.runsAtOnce}
          value={choices.concurrency}
          onChange={(concurrency = 1) => change({ concurrency })}
        />
        <BudgetFields budget={budget} onChange={(budget) => change({ budget })} />
      </div>
      <div className="flex flex-col items-start gap-1.5">
        <Checkbox
          label="Grade only the first reply, and run no tool"
          checked={choices.firstStep}
          onChange={(firstStep) => change({ firstStep })}
        />
        {!agent && (
          <Checkbox
            label="Offer the tools in the order of their source"
            checked={choices.keepOrder ?? false}
            onChange={(keepOrder) => change({ keepOrder })}
          />
        )}
        {!agent && (
          <Checkbox
            label="Use cached answers for requests that have not changed"
            checked={choices.cache ?? true}
            onChange={(cache) => change({ cache })}
          />
        )}
        <Checkbox
          label="Stop as soon as the verdict is clear, and leave the other cases"
          checked={choices.stopEarly ?? false}
          onChange={(stopEarly) => change({ stopEarly })}
        />
        {!agent && project.faults.length > 0 && (
          <Checkbox
            label={`Inject the workbench's ${plural(project.faults.length, "fault")}`}
            checked={choices.withFaults}
            onChange={(withFaults) => change({ withFaults })}
          />
        )}
        <Checkbox
          label={
            agent
              ? "Let my agent run every call, also those that write to real systems"
              : "Let tools write to real systems, in place of mocks"
          }
          checked={choices.allowWrites}
          onChange={(allowWrites) => change({ allowWrites })}
        />
      </div>
    </div>
  );
}
