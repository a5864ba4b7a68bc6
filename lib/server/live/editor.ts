import type { GivenEdit } from "@/lib/domain/edit";
import { didYouMean } from "@/lib/similarity/nearest-names";
import { InputError } from "@/lib/utils/errors";
import type { Middleware } from "../recorder/middleware";
import { withCallsChanged } from "./change-calls";
import { editSystem, type SystemEdit } from "./edit-system";
import { editTools, type ToolEdit } from "./edit-tools";

export type AgentEdits = {
  /** The name that runs show for these edits. */
  variant: string;
  edits: GivenEdit[];
  system?: SystemEdit;
};

export type Editor = {
  /** Goes on the agent's side of the recorder. */
  middleware: Middleware;
  /** A sentence for each edit that no request has carried so far, with the reason. */
  unapplied: () => string[];
};

type Change = GivenEdit | SystemEdit;

const NO_MERGES = "Tools cannot be merged in an agent's own requests. Merge them in its source.";
const OTHER_PROMPT =
  "The request has another one: it is a sub-agent's, or the agent's own has changed since the edit.";

function labelOf(change: Change): string {
  if (!("kind" in change)) return "The edit of the system prompt";
  switch (change.kind) {
    case "merge":
      return `The merge into \`${change.name}\``;
    case "rename":
      return `Renaming \`${change.toolId}\``;
    case "disable":
      return `Disabling \`${change.toolId}\``;
    case "describe":
      return `The new description of \`${change.toolId}\``;
    case "describe-parameter":
      return `The new description of \`${[change.toolId, ...change.path].join(".")}\``;
  }
}

const notApplied = (change: Change, reason: string): string =>
  `${labelOf(change)} was not applied. ${reason}`;

/** For a command, which should fail before it starts the agent. */
export function refuseMerges(edits: GivenEdit[]): void {
  const merge = edits.find(({ kind }) => kind === "merge");
  if (merge) throw new InputError(`${labelOf(merge)} cannot be applied. ${NO_MERGES}`);
}

/**
 * Lays edits over an agent's requests, and gives the agent its own tool names back in the replies.
 * An edit that does not fit becomes a notice on the step, and `report` is told once.
 */
export function createEditor(
  { variant, edits, system }: AgentEdits,
  report: (message: string) => void = () => {},
): Editor {
  const toolEdits = edits.filter((edit): edit is ToolEdit => edit.kind !== "merge");
  const merges = edits.filter((edit) => edit.kind === "merge");
  const carried = new Set<Change>();
  const problems = new Map<Change, string>();

  const middleware: Middleware = async (request, next) => {
    const { format, notices } = request;
    const body = structuredClone(request.body);
    const { applied, refused, sentNames, toolIds } = editTools(body, format, toolEdits);
    const isSystemEdited = system !== undefined && editSystem(body, format, system);

    function noteProblem(change: Change, reason: string): void {
      const message = notApplied(change, reason);
      if (problems.get(change) !== message) report(message);
      problems.set(change, message);
      notices.push({ from: "user", kind: "edit-not-applied", message });
    }
    // What this request lacks may belong to a sub-agent, so that is said only the first time.
    const isNew = (change: Change): boolean =>
      sentNames.length > 0 && !carried.has(change) && !problems.has(change);
    for (const edit of toolEdits) {
      const reason = refused.get(edit);
      if (applied.has(edit)) carried.add(edit);
      else if (reason) noteProblem(edit, reason);
      else if (isNew(edit)) {
        noteProblem(edit, `The request has no such tool.${didYouMean(edit.toolId, sentNames)}`);
      }
    }
    if (sentNames.length > 0) for (const merge of merges) noteProblem(merge, NO_MERGES);
    if (isSystemEdited) carried.add(system);
    else if (system && sentNames.length > 0) noteProblem(system, OTHER_PROMPT);

    const isChanged = isSystemEdited || applied.size > 0 || toolIds.size > 0;
    const response = await next({
      ...request,
      body: isChanged ? body : request.body,
      overlay: { ...request.overlay, variant, edits: [...applied.values()], toolIds },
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
      [...edits, ...(system ? [system] : [])]
        .filter((change) => !carried.has(change))
        .map((change) => problems.get(change) ?? notApplied(change, "The agent sent no tools.")),
  };
}
