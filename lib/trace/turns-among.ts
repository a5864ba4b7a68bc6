import type { Run } from "@/lib/domain/run";

/** A run and those of its earlier turns that are among `runs`, the earliest first. */
export function turnsAmong<Turn extends Pick<Run, "parent">>(
  runs: Map<string, Turn>,
  runId: string | undefined,
): Turn[] {
  const run = runId === undefined ? undefined : runs.get(runId);
  return run ? [...turnsAmong(runs, run.parent?.runId), run] : [];
}
