import { LIMITS } from "@/lib/domain/limits";
import { BUILTIN_MODEL, newProject } from "@/lib/domain/new-project";
import type { Project } from "@/lib/domain/project";
import type { ImportReport } from "@/lib/domain/transcript-import";
import { NEW_PROJECT } from "@/lib/domain/transcript-upload";
import { compileSources } from "@/lib/sources/compile";
import { questionOf } from "@/lib/trace/timeline/timeline";
import { readTranscripts } from "@/lib/trace/transcripts/read-transcripts";
import { splitFiles } from "@/lib/trace/transcripts/split-files";
import { InputError } from "@/lib/utils/errors";
import { yieldToRequests } from "@/lib/utils/event-loop";
import { plural } from "@/lib/utils/phrases";
import type { Services } from "../services";
import { createProjectBuilder } from "./transcript-project";
import { createRunReader, type TranscriptRuns } from "./transcript-runs";

const MAX_PROBLEMS = 100;
/** Stored in one commit. Live runs can write between batches. */
const RUNS_PER_BATCH = 50;

type TranscriptUpload = {
  bytes: AsyncIterable<Uint8Array>;
  /** The id of the project to join, or `NEW_PROJECT`. Left out, the one that the first page opens. */
  project?: string;
  /** The project whose model a new one starts with. */
  modelOf?: string;
};

type ImportServices = Pick<Services, "projects" | "runs" | "sandbox">;

/** Gives nothing if a project must be made. */
async function projectToJoin(
  wanted: string | undefined,
  { projects }: ImportServices,
): Promise<string | undefined> {
  if (wanted === NEW_PROJECT) return undefined;
  if (wanted === undefined) return (await projects.list())[0]?.id;
  await projects.require(wanted);
  return wanted;
}

/** Every name by which the project knows a tool: also that of a broken one, and those from edits. */
async function toolNamesIn(project: Project, { sandbox }: ImportServices): Promise<Set<string>> {
  const { tools, problems } = await compileSources(project.sources, sandbox);
  const edits = project.variants.flatMap((variant) => variant.edits);
  return new Set([
    ...tools.flatMap(({ id, name }) => [id, name]),
    ...problems.flatMap(({ tool }) => tool ?? []),
    ...edits.flatMap((edit) => ("name" in edit ? edit.name : [])),
  ]);
}

/** Adds transcripts to a project as they arrive. If the upload is interrupted, what has arrived is kept. */
export async function importTranscripts(
  { bytes, project: wanted, modelOf = "" }: TranscriptUpload,
  services: ImportServices,
): Promise<ImportReport> {
  const { projects, runs } = services;
  const report: ImportReport = {
    transcripts: 0,
    calls: 0,
    failedCalls: 0,
    unread: 0,
    problems: [],
    notes: [],
  };
  const readRuns = createRunReader();
  const builder = createProjectBuilder();
  const joinedId = await projectToJoin(wanted, services);
  let batch: TranscriptRuns[] = [];
  let batchedRuns = 0;

  async function createProject(first: TranscriptRuns): Promise<string> {
    const question = first.runs.map(({ events }) => questionOf(events)).find(Boolean);
    const name = `Transcript: ${question?.trim().slice(0, 60) || "no question"}`;
    const model = (await projects.get(modelOf))?.project.model ?? BUILTIN_MODEL;
    return (await projects.create(newProject({ name, model }))).id;
  }

  async function store(): Promise<void> {
    const taken = batch;
    [batch, batchedRuns] = [[], 0];
    if (!taken[0]) return;
    const projectId = report.opens?.projectId ?? joinedId ?? (await createProject(taken[0]));
    const ids = await Promise.all(taken.map((each) => runs.adopt(projectId, each.runs)));
    report.opens ??= { projectId, runId: ids[0]?.at(-1) ?? "" };
    for (const transcript of taken) {
      builder.add(transcript);
      report.transcripts += 1;
      const events = transcript.runs.flatMap((run) => run.events);
      const ends = events.filter((event) => event.type === "call-end");
      report.calls += ends.length;
      report.failedCalls += ends.filter(({ outcome }) => outcome !== "ok").length;
      await yieldToRequests();
    }
  }

  async function addTools(projectId: string): Promise<void> {
    // The user may save the project meanwhile, and then this starts again from their version.
    for (;;) {
      const current = await projects.get(projectId);
      if (!current) throw new InputError("The project was deleted during the import.");
      const ownNames = await toolNamesIn(current.project, services);
      const { project, notes } = builder.addTo(current.project, ownNames);
      if (!joinedId && report.transcripts > 1)
        project.name = plural(report.transcripts, "transcript");
      report.notes = notes;
      if ((await projects.save(projectId, current.revision, project)).saved) return;
    }
  }

  try {
    for await (const file of splitFiles(bytes, LIMITS.transcriptUploadBytes)) {
      for await (const read of readTranscripts(file.bytes)) {
        if ("problem" in read) {
          const place = [file.name, read.place].filter(Boolean).join(", ");
          if (++report.unread <= MAX_PROBLEMS)
            report.problems.push(place ? `${place}: ${read.problem}` : read.problem);
          continue;
        }
        await yieldToRequests();
        const transcript = readRuns(read.transcript);
        batch.push(transcript);
        batchedRuns += transcript.runs.length;
        if (batchedRuns >= RUNS_PER_BATCH) await store();
      }
    }
  } finally {
    await store();
    if (report.opens) await addTools(report.opens.projectId);
  }
  return report;
}
