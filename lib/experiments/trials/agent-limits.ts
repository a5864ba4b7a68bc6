// What an experiment may do with the user's own agent.

import type { ExperimentDesign, Plan } from "@/lib/domain/experiment";
import type { RunSetup } from "@/lib/domain/run";
import type { ToolSpec } from "@/lib/domain/tool";
import { checkEditsFitWire } from "@/lib/schema/wire-refusal";
import { InputError } from "@/lib/utils/errors";
import { canonicalJson } from "@/lib/utils/json";

type Permissions = Pick<Plan, "allowWrites"> & { firstStep?: boolean };

/** Whether the agent may get a call to this tool. Its tools are writes until the user says otherwise. */
export function agentMayRun(tool: ToolSpec | undefined, plan: Permissions): boolean {
  if (plan.firstStep || tool?.settings?.needsApproval) return false;
  return plan.allowWrites || tool?.settings?.effect === "read";
}

/** The names of the tools whose calls end a trial. */
export function withheldTools(plan: Permissions, setups: RunSetup[]): string[] {
  const tools = plan.firstStep ? [] : setups.flatMap(({ tools }) => tools);
  return [...new Set(tools.filter((tool) => !agentMayRun(tool, plan)).map(({ id }) => id))];
}

/** Refuses arms that differ in something which the agent decides for itself. */
export function checkArmsFitAgent({ plan: { arms } }: ExperimentDesign): void {
  checkEditsFitWire(arms.flatMap(({ variant }) => variant.edits));
  const conditions = new Set(arms.map(({ model, guards }) => canonicalJson([model, guards])));
  if (
    conditions.size === 1 &&
    arms.every(({ toolCount, faults }) => !toolCount && faults.length === 0)
  )
    return;
  throw new InputError(
    "Your agent chooses its own model, guards and tools, so its arms can differ only in their edits, and have no faults.",
  );
}
