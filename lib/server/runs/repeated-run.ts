import { trackCalls } from "@/lib/domain/call-tracker";
import { chooseHandler } from "@/lib/domain/handler-choice";
import type { RunOptions, RunSetup } from "@/lib/domain/run";
import { originalsOf } from "@/lib/domain/tool-ids";
import type { RunStore } from "@/lib/store/runs/run-store";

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
  const uncertain: string[] = [];
  for (const { attempts, end } of trackCalls(events).calls.values()) {
    const ran = attempts.flatMap(({ start }) => (start.handler === "mock" ? [] : start.toolId));
    // If the tool ran, the user allowed it. Otherwise the next run must still ask.
    for (const toolId of ran) askBefore.delete(toolId);
    // A call that is still running may have taken effect too.
    if (!end || end.mayHaveTakenEffect) uncertain.push(...ran.slice(-1));
  }
  for (const toolId of uncertain) askBefore.add(toolId);
  return { seed: run.options.seed, ...(askBefore.size > 0 && { askBefore: [...askBefore] }) };
}

/** The ids of the tools that could change something outside the sandbox. The loop asks only before writes. */
export function toolsWithExternalAccess(setup: RunSetup): string[] {
  return setup.tools.flatMap(originalsOf).flatMap((tool) => {
    const { kind } = chooseHandler(tool, setup);
    const reachesOut = kind === "code" && (tool.usesFetch || tool.native);
    return kind === "http" || kind === "mcp" || reachesOut ? tool.id : [];
  });
}
