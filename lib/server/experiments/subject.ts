import type { RunEvent } from "@/lib/domain/event";
import type { Model, ModelSettings } from "@/lib/domain/model";
import type { Run } from "@/lib/domain/run";
import type { CachedModel } from "@/lib/experiments/cache/answer-cache";
import type { GradedRun } from "@/lib/experiments/grading/grade";
import type { TrialPlace } from "@/lib/experiments/trials/trial-run";
import type { NewRun, StoredLog } from "@/lib/store/runs/run-writer";

/** A run's log, which also keeps its events for the grader. */
export type TrialLog = StoredLog & { events: RunEvent[] };

/** What a trial gives to its subject. */
export type SubjectInput = Pick<Run, "setup" | "options"> & {
  projectId: string;
  test: TrialPlace["test"];
  openLog: (run: NewRun, now?: () => number) => TrialLog;
  /** Every model call must go through this. It keeps the budget and the provider's rate limit. */
  meter: (model: Model, settings: ModelSettings) => Model;
  /** Puts the answer cache in front of a metered model, if this trial may use it. */
  withCache: (metered: Model, cached: CachedModel) => Model;
  /** Aborts when the experiment is stopped, or its budget is spent. */
  signal: AbortSignal;
};

/**
 * What a trial tests: our loop, or the user's own agent. It yields each turn of the case once
 * its runs are stored, and asks the next only if the caller goes on. `runId` stands for the turn.
 */
export type Subject = (input: SubjectInput) => AsyncGenerator<GradedRun & { runId: string }>;
