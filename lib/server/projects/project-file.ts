import { z } from "zod";
import type { JsonObject } from "@/lib/domain/json";
import { LIMITS } from "@/lib/domain/limits";
import { withoutBom } from "@/lib/domain/pasted-text";
import { PROJECT_FORMAT, Project } from "@/lib/domain/project";
import { type PackedConversation, RUN_FILE_FORMAT } from "@/lib/domain/run-file";
import { Source } from "@/lib/domain/source";
import { parseOrExplain } from "@/lib/schema/parse-or-explain";
import { InputError } from "@/lib/utils/errors";
import { isObject, stringifyJson } from "@/lib/utils/json";
import { checkInput, checkSize } from "../check-input";
import { RUN_FILE, readRunFile } from "../sharing/run-file";
import { runFileIn } from "../sharing/run-page";

const PROJECT_FILE = "whetstone-project";

// Long text is kept as a list of lines, so that a change to one line is one line of a diff.
const Lines = z.codec(z.array(z.string()), z.string(), {
  decode: (lines) => lines.join("\n"),
  encode: (text) => text.split("\n"),
});

const ProjectFile = Project.extend({
  sources: z.array(
    Source.extend({
      files: z.array(z.object({ path: z.string().min(1), text: Lines })).min(1),
    }),
  ),
  system: Lines,
}).strict();

export function writeProjectFile(project: Project): string {
  const settings = Object.entries(project.toolSettings).sort(([a], [b]) => (a < b ? -1 : 1));
  const fields = ProjectFile.encode({ ...project, toolSettings: Object.fromEntries(settings) });
  return `${stringifyJson({ format: PROJECT_FILE, ...fields }, 2)}\n`;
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
export function readWhetstoneFile(text: string): { project: Project } | PackedConversation {
  checkSize(Buffer.byteLength(text), LIMITS.runFileBytes, "The file");
  const file = parseFile(runFileIn(withoutBom(text)));
  if (isObject(file) && file.format === PROJECT_FILE) {
    refuseNewer(file, PROJECT_FORMAT);
    checkSize(Buffer.byteLength(text), LIMITS.uploadBytes, "The file");
    const { format: _, ...fields } = file;
    return { project: checkInput(ProjectFile, fields, "The project file") };
  }
  if (isObject(file) && file.format === RUN_FILE) {
    refuseNewer(file, RUN_FILE_FORMAT);
    return readRunFile(file);
  }
  throw new InputError(
    `This is not a Whetstone project or run file: its "format" is not "${PROJECT_FILE}" or "${RUN_FILE}". To load a list of tools, add it to a project as a source.`,
  );
}
