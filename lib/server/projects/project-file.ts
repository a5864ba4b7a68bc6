import { z } from "zod";
import { Json, type JsonObject } from "@/lib/domain/json";
import { LIMITS } from "@/lib/domain/limits";
import { withoutBom } from "@/lib/domain/pasted-text";
import { PROJECT_FORMAT, Project } from "@/lib/domain/project";
import { RUN_FORMAT, Run, RunSetup } from "@/lib/domain/run";
import { FileSource } from "@/lib/domain/source";
import { parseOrExplain } from "@/lib/schema/parse-or-explain";
import { type PackedRuns, packRuns, unpackRuns } from "@/lib/trace/run-file";
import { InputError, messageOf } from "@/lib/utils/errors";
import { isObject, stringifyJson } from "@/lib/utils/json";
import { checkInput, checkSize } from "../check-input";
import { runFileIn } from "../sharing/run-page";

const PROJECT_FILE = "whetstone-project";
const RUN_FILE = "whetstone-run";

// Long text is kept as a list of lines, so that a change to one line is one line of a diff.
const Lines = z.codec(z.array(z.string()), z.string(), {
  decode: (lines) => lines.join("\n"),
  encode: (text) => text.split("\n"),
});

const ProjectFile = Project.extend({
  sources: z.array(
    FileSource.extend({
      files: z.array(z.object({ path: z.string().min(1), text: Lines })).min(1),
    }),
  ),
  system: Lines,
}).strict();

const Place = z.int().nonnegative();
const RunFile = z.object({
  setups: z.array(RunSetup),
  parts: z.array(Json),
  runs: z
    .array(
      Run.extend({
        setup: Place,
        requests: z.record(z.string(), z.record(z.string(), z.union([Place, z.array(Place)]))),
      }),
    )
    .min(1),
});

export function writeProjectFile(project: Project): string {
  const settings = Object.entries(project.toolSettings).sort(([a], [b]) => (a < b ? -1 : 1));
  const fields = ProjectFile.encode({ ...project, toolSettings: Object.fromEntries(settings) });
  return `${stringifyJson({ format: PROJECT_FILE, ...fields }, 2)}\n`;
}

/** A conversation, with its earliest turn first. */
export function writeRunFile(runs: Run[]): string {
  const packed = packRuns(runs);
  checkRequests(packed);
  const text = `${stringifyJson({ format: RUN_FILE, version: RUN_FORMAT, ...packed })}\n`;
  // No file is written that could not be read again.
  checkSize(Buffer.byteLength(text), LIMITS.runFileBytes, "As a file, this conversation");
  return text;
}

/** A small file could otherwise name one large part a million times. */
function checkRequests({ parts, runs }: PackedRuns): void {
  const sizes = parts.map((part) => stringifyJson(part).length);
  const places = runs
    .flatMap(({ requests }) => Object.values(requests).flatMap(Object.values))
    .flat();
  const bytes = places.reduce((sum: number, place) => sum + (sizes[place] ?? 0), 0);
  checkSize(bytes, LIMITS.runRequestsBytes, "The text of this conversation's requests");
}

function readRuns(file: JsonObject): Run[] {
  const packed = checkInput(RunFile, file, "The run file");
  checkRequests(packed);
  try {
    return unpackRuns(packed);
  } catch (error) {
    throw new InputError(`The run file is not valid. ${messageOf(error)}`);
  }
}

function parseFile(text: string): unknown {
  const parsed = parseOrExplain(text);
  if ("value" in parsed) return parsed.value;
  throw new InputError(`The file is not valid JSON: ${parsed.fault} on line ${parsed.line}.`);
}

function refuseNewer({ version }: JsonObject, known: number): void {
  if (typeof version === "number" && version > known) {
    throw new InputError(
      `A newer version of Whetstone wrote this file (format ${version}; this one reads ${known}). Update Whetstone to open it.`,
    );
  }
}

/** Reads either kind of file that Whetstone writes. */
export function readWhetstoneFile(text: string): { project: Project } | { runs: Run[] } {
  checkSize(Buffer.byteLength(text), LIMITS.runFileBytes, "The file");
  const file = parseFile(runFileIn(withoutBom(text)));
  if (isObject(file) && file.format === PROJECT_FILE) {
    refuseNewer(file, PROJECT_FORMAT);
    checkSize(Buffer.byteLength(text), LIMITS.uploadBytes, "The file");
    const { format: _, ...fields } = file;
    return { project: checkInput(ProjectFile, fields, "The project file") };
  }
  if (isObject(file) && file.format === RUN_FILE) {
    refuseNewer(file, RUN_FORMAT);
    return { runs: readRuns(file) };
  }
  throw new InputError(
    `This is not a Whetstone project or run file: its "format" is not "${PROJECT_FILE}" or "${RUN_FILE}". To load a list of tools, add it to a project as a source.`,
  );
}
