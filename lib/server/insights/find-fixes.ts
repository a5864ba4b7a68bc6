import type { Fix, InsightsScope } from "@/lib/domain/insights";
import { activeVariant } from "@/lib/domain/new-project";
import { applyEdits } from "@/lib/schema/edits";
import { compileSources } from "@/lib/sources/compile";
import { examineSomeRuns, readFixes, unexaminedRuns } from "@/lib/store/calls/cause-index";
import { causesByTurn } from "@/lib/trace/insights/causes";
import { isInventedTool, withMeantTool } from "@/lib/trace/insights/fixes";
import { mapInTurns, yieldToRequests } from "@/lib/utils/event-loop";
import type { Services } from "../services";

const MAX_FIXES = 50;
/** After this time, the reply has the counts so far, and says how many runs are left. */
const EXAMINE_MS = 1_000;

/** Runs are examined when someone first asks, so that storing a run never waits for its diagnoses. */
export async function findFixes(
  { db, projects, sandbox, runStore }: Pick<Services, "db" | "projects" | "sandbox" | "runStore">,
  projectId: string,
  scope: InsightsScope,
): Promise<{ fixes: Fix[]; unexamined: number }> {
  const waiting = new Set(await unexaminedRuns(db, projectId, scope));
  const until = performance.now() + EXAMINE_MS;
  while (waiting.size > 0 && performance.now() < until) {
    await examineSomeRuns(db, waiting, async (turns) =>
      causesByTurn(
        await mapInTurns(turns, async ({ id, events }) => {
          // Only a turn with a call needs its setup.
          const run = events.some(({ type }) => type === "call-start") && (await runStore.get(id));
          return { events, setup: run ? run.setup : { tools: [], system: "" } };
        }),
      ),
    );
    await yieldToRequests();
  }
  const fixes = await readFixes(db, projectId, scope, MAX_FIXES);
  if (!fixes.some(isInventedTool)) return { fixes, unexamined: waiting.size };
  const project = await projects.require(projectId);
  const compiled = await compileSources(project.sources, sandbox);
  const { tools } = applyEdits(compiled.tools, activeVariant(project).edits);
  return { fixes: fixes.map((fix) => withMeantTool(fix, tools)), unexamined: waiting.size };
}
