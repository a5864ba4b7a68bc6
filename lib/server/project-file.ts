import { z } from "zod";
import { InputError } from "@/lib/domain/input-error";
import type { JsonObject } from "@/lib/domain/json";
import { LIMITS } from "@/lib/domain/limits";
import { PROJECT_FORMAT, Project } from "@/lib/domain/project";
import { RUN_FORMAT, Run } from "@/lib/domain/run";
import { FileSource } from "@/lib/domain/source";
import { isObject } from "@/lib/domain/values";
import { parseOrExplain } from "@/lib/schema/parse-or-explain";
import { checkInput, checkSize } from "./check-input";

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

const RunFile = z.object({ runs: z.array(Run).min(1) });

export function writeProjectFile(project: Project): string {
  const settings = Object.entries(project.toolSettings).sort(([a], [b]) => (a < b ? -1 : 1));
  const fields = ProjectFile.encode({ ...project, toolSettings: Object.fromEntries(settings) });
  return `${JSON.stringify({ format: PROJECT_FILE, ...fields }, null, 2)}\n`;
}

/** A conversation, with its earliest turn first. */
export function writeRunFile(runs: Run[]): string {
  return `${JSON.stringify({ format: RUN_FILE, version: RUN_FORMAT, runs })}\n`;
}

function parseJson(text: string): unknown {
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
  checkSize(Buffer.byteLength(text), LIMITS.uploadBytes, "The file");
  const file = parseJson(text.replace(/^\uFEFF/, ""));
  if (isObject(file) && file.format === PROJECT_FILE) {
    refuseNewer(file, PROJECT_FORMAT);
    const { format: _, ...fields } = file;
    return { project: checkInput(ProjectFile, fields, "The project file") };
  }
  if (isObject(file) && file.format === RUN_FILE) {
    refuseNewer(file, RUN_FORMAT);
    return checkInput(RunFile, file, "The run file");
  }
  throw new InputError(
    `This is not a Whetstone project or run file: its "format" is not "${PROJECT_FILE}" or "${RUN_FILE}". To load a list of tools, add it to a project as a source.`,
  );
}
