import type { GivenEdit } from "@/lib/domain/edit";
import { InputError } from "@/lib/utils/errors";
import { labelOf } from "./edit-text";

const IN_ITS_CODE = "Add it to the agent: `whetstone patch` and Apply to source give the code.";

const REFUSALS: Partial<Record<GivenEdit["kind"], string>> = {
  merge: "Tools cannot be merged in an agent's own requests. Merge them in its source.",
  strict: `It changes the arguments that the agent gets, so it cannot be laid over its requests. ${IN_ITS_CODE}`,
  options:
    "The agent must handle strict arguments and searches itself, so it cannot be laid over its requests. Make it in the agent's source.",
  instructions:
    "The agent writes a server's instructions into its own system prompt. Edit that prompt instead.",
  shortlist: `It adds a search tool that the agent must run, so it cannot be laid over its requests. ${IN_ITS_CODE}`,
};

/** Why an edit cannot be laid over the requests of a user's own agent. */
export function wireRefusalOf({ kind }: GivenEdit): string | undefined {
  return REFUSALS[kind];
}

/** For a command or an experiment, which should fail before it starts the agent. */
export function checkEditsFitWire(edits: GivenEdit[]): void {
  for (const edit of edits) {
    const refusal = wireRefusalOf(edit);
    if (refusal) throw new InputError(`${labelOf(edit)} cannot be applied. ${refusal}`);
  }
}
