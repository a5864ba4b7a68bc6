import type { EditOf, GivenEdit } from "@/lib/domain/edit";
import { toolIdsIn } from "@/lib/domain/edited-tool";
import { labelOf } from "@/lib/schema/edit-text";
import { wireRefusalOf } from "@/lib/schema/wire-refusal";
import { didYouMean } from "@/lib/similarity/nearest-names";
import type { Middleware } from "../recorder/middleware";
import { withCallsChanged } from "./change-calls";
import { editSystem, systemIn } from "./edit-system";
import { editTools, type ToolsEdit } from "./edit-tools";

export type AgentEdits = {
  /** The name that runs show for these edits. */
  variant: string;
  edits: GivenEdit[];
};

export type Editor = {
  /** Goes on the agent's side of the recorder. */
  middleware: Middleware;
  /** A sentence for each edit that no request has carried so far, with the reason. */
  unapplied: () => string[];
};

const OTHER_PROMPT =
  "The request has another one: it is a sub-agent's, or the agent's own has changed since the edit.";

const notApplied = (edit: GivenEdit, reason: string): string =>
  `${labelOf(edit)} was not applied. ${reason}`;

/**
 * Lays edits over an agent's requests, and gives the agent its own tool names back in the replies.
 * An edit that does not fit becomes a notice on the step, and `report` is told once.
 */
export function createEditor(
  { variant, edits }: AgentEdits,
  report: (message: string) => void = () => {},
): Editor {
  const toolEdits = edits.filter(
    (edit): edit is ToolsEdit =>
      ("toolId" in edit || edit.kind === "order") && !wireRefusalOf(edit),
  );
  const givenSystem = edits.findLast((edit) => edit.kind === "system");
  let system: EditOf<"system"> | undefined;
  const carried = new Set<GivenEdit>();
  const problems = new Map<GivenEdit, string>();

  const middleware: Middleware = async (request, next) => {
    const { format, notices } = request;
    const body = structuredClone(request.body);
    const { applied, refused, sentNames, toolIds } = editTools(body, format, toolEdits);
    // Without `was`, the edit is for the first agent that sends tools, and not for its sub-agents.
    const was = givenSystem?.was ?? (sentNames.length > 0 ? systemIn(body, format) : undefined);
    if (givenSystem && was !== undefined) system ??= { ...givenSystem, was };
    const isSystemEdited = system !== undefined && editSystem(body, format, system);

    function noteProblem(change: GivenEdit, reason: string): void {
      const message = notApplied(change, reason);
      if (problems.get(change) !== message) report(message);
      problems.set(change, message);
      notices.push({ from: "user", kind: "edit-not-applied", message });
    }
    // What this request lacks may belong to a sub-agent, so that is said only the first time.
    const isNew = (change: GivenEdit): boolean =>
      sentNames.length > 0 && !carried.has(change) && !problems.has(change);
    for (const edit of toolEdits) {
      const reason = refused.get(edit);
      if (applied.has(edit)) carried.add(edit);
      else if (reason) noteProblem(edit, reason);
      else if (isNew(edit)) {
        noteProblem(
          edit,
          `The request has no such tool.${didYouMean(toolIdsIn(edit)[0] ?? "", sentNames)}`,
        );
      }
    }
    for (const edit of sentNames.length > 0 ? edits : []) {
      const refusal = wireRefusalOf(edit);
      if (refusal) noteProblem(edit, refusal);
    }
    if (givenSystem && isSystemEdited) carried.add(givenSystem);
    else if (givenSystem && sentNames.length > 0) noteProblem(givenSystem, OTHER_PROMPT);
    const made = [...applied.values(), ...(system && isSystemEdited ? [system] : [])];

    const isChanged = isSystemEdited || applied.size > 0 || toolIds.size > 0;
    const response = await next({
      ...request,
      body: isChanged ? body : request.body,
      overlay: { ...request.overlay, variant, edits: made, toolIds },
    });
    if (toolIds.size === 0) return response;
    return withCallsChanged(response, format, {
      mightChange: (start) => [...toolIds.keys()].some((name) => name.startsWith(start)),
      change: ({ name }) => (toolIds.has(name) ? { name: toolIds.get(name) } : undefined),
    });
  };

  return {
    middleware,
    unapplied: () =>
      edits
        .filter((change) => !carried.has(change))
        .map((change) => problems.get(change) ?? notApplied(change, "The agent sent no tools.")),
  };
}
