import type { Run, RunSetup } from "@/lib/domain/run";
import type { ToolSpec } from "@/lib/domain/tool";
import type { RunStore } from "@/lib/store/runs/run-store";
import { createResultCollector } from "@/lib/trace/recorded-results";
import { turnsUpTo } from "./conversation";

const hasNoHandler = ({ implementation, settings }: ToolSpec): boolean =>
  implementation === "none" && !settings?.handler;

/**
 * The setup for a fork or a rerun of `runId`. Where a tool has no handler, its mock gives what the
 * user's agent got for the same arguments in that conversation, also after the point of the fork.
 */
export async function withRecordedMocks(
  setup: RunSetup,
  { store, projectId, runId }: { store: RunStore; projectId: string; runId?: string },
): Promise<RunSetup> {
  if (runId === undefined || !setup.tools.some(hasNoHandler)) return setup;
  const results = createResultCollector();
  for (const turn of await turnsUpTo(store, runId)) {
    const [first] = await store.eventPreviews(turn.id, { to: 0 });
    if (turn.projectId !== projectId || first?.type !== "imported") continue;
    // Results are listed by id, which stays the same if either run has renamed the tool.
    const tools = turn.setup.tools.map((tool) => ({ ...tool, name: tool.id }));
    const events = await store.events(turn, { requests: false });
    results.add({ setup: { ...turn.setup, tools }, events });
  }
  const tools = setup.tools.map((tool) => {
    const handler = hasNoHandler(tool) ? results.mockOf(tool.id) : undefined;
    return handler ? { ...tool, settings: { ...tool.settings, handler } } : tool;
  });
  return { ...setup, tools };
}

/** These runs with their whole results, one at a time. */
export async function* withResults(
  store: RunStore,
  runIds: string[],
): AsyncGenerator<Pick<Run, "events" | "setup">> {
  for (const id of runIds) {
    const run = await store.get(id);
    if (run) yield { setup: run.setup, events: await store.events(run, { requests: false }) };
  }
}
