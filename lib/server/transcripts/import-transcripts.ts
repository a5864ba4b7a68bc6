import { LIMITS } from "@/lib/domain/limits";
import { BUILTIN_MODEL, newProject } from "@/lib/domain/new-project";
import type { StoredProject } from "@/lib/domain/project";
import type { DiagnosisCount, ImportReport } from "@/lib/domain/transcript-import";
import { diagnoseInTurn } from "@/lib/trace/diagnoses/diagnose";
import { questionOf } from "@/lib/trace/timeline/timeline";
import { readTranscripts } from "@/lib/trace/transcripts/read-transcripts";
import { splitFiles } from "@/lib/trace/transcripts/split-files";
import { InputError } from "@/lib/utils/errors";
import { yieldToRequests } from "@/lib/utils/event-loop";
import type { Projects } from "../projects/projects";
import type { Runs } from "../runs/runs";
import { createProjectBuilder } from "./transcript-project";
import { createRunReader, type TranscriptRuns } from "./transcript-runs";

const MAX_PROBLEMS = 100;
const MAX_EXAMPLES = 5;
/** Stored in one commit. Live runs can write between batches. */
const RUNS_PER_BATCH = 50;

type TranscriptUpload = {
  bytes: AsyncIterable<Uint8Array>;
  /** The project whose model the new one starts with. */
  modelOf?: string;
};

/** Makes a project of the transcripts as they arrive. If the upload is interrupted, what has arrived is kept. */
export async function importTranscripts(
  { bytes, modelOf = "" }: TranscriptUpload,
  { projects, runs }: { projects: Projects; runs: Pick<Runs, "adopt"> },
): Promise<ImportReport> {
  const report: ImportReport = {
    transcripts: 0,
    calls: 0,
    failedCalls: 0,
    diagnoses: [],
    unread: 0,
    problems: [],
    notes: [],
  };
  const kinds = new Map<string, DiagnosisCount>();
  const readRuns = createRunReader();
  const draft = createProjectBuilder();
  let stored: StoredProject | undefined;
  let batch: { place: string; transcript: TranscriptRuns }[] = [];
  let batchedRuns = 0;

  async function tally(
    projectId: string,
    place: string,
    { runs: turns }: TranscriptRuns,
    ids: string[],
  ): Promise<void> {
    report.transcripts += 1;
    report.opens ??= { projectId, runId: ids.at(-1) ?? "" };
    for (const event of turns.flatMap(({ events }) => events)) {
      if (event.type !== "call-end") continue;
      report.calls += 1;
      if (event.outcome !== "ok") report.failedCalls += 1;
    }
    let turn = 0;
    for (const found of diagnoseInTurn(turns.map(({ events }) => events))) {
      const runId = ids[turn++] ?? "";
      await yieldToRequests();
      for (const { kind, title, message, heuristic } of found) {
        const entry = kinds.get(kind) ?? {
          title: heuristic ? `${title} (heuristic)` : title,
          count: 0,
          examples: [],
        };
        kinds.set(kind, entry);
        if (++entry.count <= MAX_EXAMPLES) entry.examples.push({ runId, place, message });
      }
    }
  }

  async function store(): Promise<void> {
    const taken = batch;
    [batch, batchedRuns] = [[], 0];
    if (taken.length === 0) return;
    const question = taken[0]?.transcript.runs
      .map(({ events }) => questionOf(events))
      .find(Boolean);
    stored ??= await projects.create(
      newProject({
        name: `Transcript: ${question?.trim().slice(0, 60) || "no question"}`,
        model: (await projects.get(modelOf))?.project.model ?? BUILTIN_MODEL,
      }),
    );
    const { id } = stored;
    const ids = await Promise.all(taken.map(({ transcript }) => runs.adopt(id, transcript.runs)));
    for (const [index, { place, transcript }] of taken.entries()) {
      draft.add(transcript);
      await yieldToRequests();
      await tally(id, place, transcript, ids[index] ?? []);
    }
  }

  async function finish({ id }: StoredProject): Promise<void> {
    const { fields, notes } = draft.finish();
    const current = await projects.get(id);
    if (!current) throw new InputError("The project was deleted during the import.");
    const { transcripts } = report;
    const name =
      transcripts > 1 ? `${transcripts.toLocaleString("en")} transcripts` : current.project.name;
    await projects.save(id, current.revision, { ...current.project, ...fields, name });
    report.notes = notes;
  }

  try {
    for await (const file of splitFiles(bytes, LIMITS.transcriptUploadBytes)) {
      for await (const read of readTranscripts(file.bytes)) {
        const place = [file.name, read.place].filter(Boolean).join(", ");
        if ("problem" in read) {
          if (++report.unread <= MAX_PROBLEMS)
            report.problems.push(place ? `${place}: ${read.problem}` : read.problem);
          continue;
        }
        await yieldToRequests();
        const transcript = readRuns(read.transcript);
        batch.push({ place, transcript });
        batchedRuns += transcript.runs.length;
        if (batchedRuns >= RUNS_PER_BATCH) await store();
      }
    }
  } finally {
    await store();
    if (stored) await finish(stored);
  }
  return { ...report, diagnoses: [...kinds.values()].sort((a, b) => b.count - a.count) };
}
