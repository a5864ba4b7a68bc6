import { createReadStream } from "node:fs";
import type { Outcome } from "@/lib/domain/event";
import type { Json } from "@/lib/domain/json";
import type { Run } from "@/lib/domain/run";
import type { Issue } from "@/lib/domain/tool";
import { createRunReader, type TranscriptRuns } from "@/lib/server/transcripts/transcript-runs";
import { diagnoseRuns } from "@/lib/trace/diagnoses/quiet-failures";
import { formatKind } from "@/lib/trace/format";
import { causesByTurn } from "@/lib/trace/insights/causes";
import { timelineOf } from "@/lib/trace/timeline/timeline";
import type { Offered } from "@/lib/trace/transcripts/judge-call";
import { readTranscripts } from "@/lib/trace/transcripts/read-transcripts";
import { InputError } from "@/lib/utils/errors";
import { asText, stringifyJson } from "@/lib/utils/json";
import { plural } from "@/lib/utils/phrases";
import { cannotRead } from "../input/read-text";
import {
  createCauseCounter,
  describeFinding,
  describeFixes,
  findingOf,
  type PrintedFinding,
} from "../output/findings";
import { oneLine, paint, printProblems } from "../output/terminal";

type Where = { transcript?: string; turn: number; step?: number };
type TranscriptCall = Where & {
  name: string;
  arguments: Json;
  outcome: Outcome;
  issues?: Issue[];
  error?: string;
};
type TranscriptFinding = Where & PrintedFinding;
type DiagnoseFlags = { tools?: string; group?: string; json?: boolean };

async function* bytesOf(path: string): AsyncGenerator<Uint8Array> {
  try {
    yield* path === "-" ? process.stdin : createReadStream(path, { highWaterMark: 2 ** 20 });
  } catch (error) {
    throw cannotRead(path, error);
  }
}

function callsOf(runs: Run[], transcript: string | undefined): TranscriptCall[] {
  return runs.flatMap(({ events }, index) =>
    timelineOf(events).rows.flatMap((row) => {
      if (row.kind !== "call" || !row.end) return [];
      const { name, step, rawArguments, arguments: input = rawArguments } = row.start;
      const { outcome, issues, error } = row.end;
      return {
        name,
        arguments: input,
        outcome,
        issues,
        error: error?.message,
        transcript,
        turn: index + 1,
        step,
      };
    }),
  );
}

function findingsOf(runs: Run[], transcript: string | undefined): TranscriptFinding[] {
  return diagnoseRuns(runs).flatMap((found, index) =>
    found.map((diagnosis) => ({ ...findingOf(diagnosis), transcript, turn: index + 1 })),
  );
}

/** What was left out on purpose, and the tool definitions that could not be used. */
function notesOf({ runs, complaints }: TranscriptRuns): string[] {
  const leftOut = runs
    .flatMap(({ events }) => events)
    .flatMap((event) =>
      event.type === "notice" && event.kind === "left-out" ? event.message : [],
    );
  return [...complaints, ...leftOut];
}

function where({ transcript, turn, step }: Where): string {
  return oneLine([transcript, `turn ${turn}`, step && `step ${step}`].filter(Boolean).join(", "));
}

function describe(calls: TranscriptCall[], findings: TranscriptFinding[]): string[] {
  const failed = calls.filter(({ outcome }) => outcome !== "ok");
  return [
    ...failed.flatMap((call) => [
      `${paint("cyan", where(call))}  ${paint("red", formatKind(call.outcome))}  ${oneLine(`${call.name} ${asText(call.arguments)}`, 80)}`,
      `  ${oneLine(call.issues?.map(({ message }) => message).join(" ") ?? call.error ?? "", 300)}`,
    ]),
    ...findings.flatMap((finding) => describeFinding(where(finding), finding)),
  ];
}

/** A tool that did not load is still on offer, so a call to it is not reported as invented. */
async function readTools(path: string, group?: string): Promise<Offered> {
  const { loadTools } = await import("../input/load-tools");
  const { tools, problems } = await loadTools(path, undefined, { group });
  printProblems(problems);
  return new Map([
    ...problems.flatMap(({ tool }) => (tool === undefined ? [] : [[tool, undefined] as const])),
    ...tools.map((tool) => [tool.name, tool] as const),
  ]);
}

export async function diagnoseCommand(
  path: string,
  { json, tools, group }: DiagnoseFlags,
): Promise<void> {
  const readRuns = createRunReader(tools === undefined ? undefined : await readTools(tools, group));
  const causes = createCauseCounter();
  const counts = { transcripts: 0, calls: 0, failed: 0, findings: 0 };
  const problems: { place: string; message: string }[] = [];
  const allFindings: TranscriptFinding[] = [];
  const notes = new Set<string>();

  for await (const read of readTranscripts(bytesOf(path))) {
    if ("problem" in read) {
      problems.push({ place: read.place, message: read.problem });
      const named = read.problem.startsWith("Cannot read") ? [] : [path, read.place];
      console.error(oneLine(["error", ...named, read.problem].filter(Boolean).join(": ")));
      continue;
    }
    const transcript = readRuns(read.transcript);
    const { runs } = transcript;
    for (const note of notesOf(transcript)) notes.add(note);
    const calls = callsOf(runs, read.place || undefined);
    const findings = findingsOf(runs, read.place || undefined);
    [...causesByTurn(runs)].flat().forEach(causes.add);
    if (json) {
      // Calls go out as they are read, so that a long file is never held whole.
      const opening =
        counts.transcripts === 0 ? '{"calls":[' : counts.calls > 0 && calls.length > 0 ? "," : "";
      await write(opening + stringifyJson(calls).slice(1, -1));
      allFindings.push(...findings);
    } else
      await write(
        describe(calls, findings)
          .map((line) => `${line}\n`)
          .join(""),
      );
    counts.transcripts += 1;
    counts.calls += calls.length;
    counts.failed += calls.filter(({ outcome }) => outcome !== "ok").length;
    counts.findings += findings.length;
  }

  if (counts.transcripts === 0) {
    if (problems.length === 0) throw new InputError(`${path} holds no transcript.`);
    process.exitCode = 2;
    return;
  }
  const fixes = causes.fixes();
  if (!json && counts.transcripts > 1 && fixes.length > 0)
    console.log(describeFixes(fixes).join("\n"));
  const unread = problems.length > 0 ? `; ${problems.length.toLocaleString("en")} not read` : "";
  if (!json) for (const note of notes) console.log(paint("dim", oneLine(`note: ${note}`)));
  console.log(
    json
      ? `],${stringifyJson({ findings: allFindings, fixes, problems, notes: [...notes] }).slice(1)}`
      : `${plural(counts.transcripts, "transcript")}, ${plural(counts.calls, "call")}, ${counts.failed.toLocaleString("en")} failed, ${plural(counts.findings, "finding")}${unread}`,
  );
  if (counts.failed + counts.findings + problems.length > 0) process.exitCode = 1;
}

function write(text: string): Promise<unknown> {
  return new Promise((written) => process.stdout.write(text, written));
}
