import { chooseHandler } from "@/lib/domain/handler-choice";
import type { RunOptions, RunSetup } from "@/lib/domain/run";
import { originalsOf } from "@/lib/domain/tool-ids";
import type { RunStore } from "@/lib/store/runs/run-store";
import { closingEvents } from "@/lib/trace/history";

/** The options that a run inherits from the run that it tries again. There are none if that run has been deleted. */
export async function optionsToRepeat(
  store: RunStore,
  projectId: string,
  runId: string | undefined,
): Promise<Partial<Pick<RunOptions, "seed" | "askBefore">>> {
  const run = runId === undefined ? undefined : await store.get(runId);
  if (run?.projectId !== projectId) return {};
  const events = await store.eventPreviews(run.id);

  const askBefore = new Set(run.options.askBefore);
  const attemptedTools = new Map<string, string>();
  for (const event of events) {
    if (event.type !== "call-attempt" || event.handler === "mock") continue;
    attemptedTools.set(event.callId, event.toolId);
    // The user approved this tool. A tool that they have not approved yet still needs approval in the next try.
    askBefore.delete(event.toolId);
  }
  // If the run is still going, its open calls may have taken effect too.
  for (const event of [...events, ...closingEvents(events, "interrupted")]) {
    if (event.type !== "call-end" || !event.mayHaveTakenEffect) continue;
    const toolId = attemptedTools.get(event.callId);
    if (toolId !== undefined) askBefore.add(toolId);
  }
  return { seed: run.options.seed, ...(askBefore.size > 0 && { askBefore: [...askBefore] }) };
}

/** The ids of the tools that could change something outside the sandbox. The loop asks only before writes. */
export function toolsWithExternalAccess(setup: RunSetup): string[] {
  return setup.tools.flatMap(originalsOf).flatMap((tool) => {
    const { kind } = chooseHandler(tool, setup);
    return kind === "http" || kind === "mcp" || (kind === "code" && tool.usesFetch) ? tool.id : [];
  });
}
