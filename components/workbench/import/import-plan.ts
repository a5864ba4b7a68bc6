import { WHETSTONE_FILE } from "@/components/file-import/read-files";
import { withNewSource, withSource } from "@/components/project/project-changes";
import { looksLikeOpenApi } from "@/lib/domain/document-kinds";
import { sourceJoinedBy, sourceUpdatedBy } from "@/lib/domain/imports";
import { LIMITS } from "@/lib/domain/limits";
import { adviceForOtherLanguages, isOtherLanguage } from "@/lib/domain/other-languages";
import type { Project } from "@/lib/domain/project";
import { splitServerBlock } from "@/lib/domain/server-blocks";
import type { Source, SourceFile } from "@/lib/domain/source";
import { isDocument } from "@/lib/sandbox/is-document";
import { freeName } from "@/lib/utils/free-name";
import { megabytes } from "@/lib/utils/phrases";

type ImportPlan = {
  /** A project file or a shared run. */
  saved?: SourceFile;
  /** An OpenAPI document, whose operations are to be picked. */
  api?: SourceFile;
  /** Lists of MCP servers. */
  blocks: SourceFile[];
  sourceFiles: SourceFile[];
  /** The source that an import links these files to. */
  joined?: Source;
  /** The source that these files are a newer copy of. */
  outdated?: Source;
  /** Why it cannot be imported. */
  refusal: string | false;
  isBlank: boolean;
};

/** The name is only a hint, for colours and for the patch: the content alone decides how it is read. */
function extensionOf(text: string): string {
  const file = { path: "tools.ts", text };
  if (isOtherLanguage(file)) return "py";
  if (!isDocument(file)) return "ts";
  return /^\s*(```\w*\s*)?[[{]/.test(text) ? "json" : "yaml";
}

function pastedFile(text: string): SourceFile {
  return { path: `tools.${extensionOf(text)}`, text };
}

/** Pasted text has no name of its own, so beside other files it gets one that is free. */
export function withFreeNames(files: SourceFile[], { sources }: Project): SourceFile[] {
  const taken = new Set(sources.flatMap(({ files }) => files.map(({ path }) => path)));
  return files.map(({ path, text }) => ({
    path: freeName(taken, (attempt) => (attempt > 1 ? path.replace(".", `-${attempt}.`) : path)),
    text,
  }));
}

/** Adds the files to the given source, replacing those of the same name. Without a source, it makes a new one. */
export function withFiles(project: Project, files: SourceFile[], into?: Source): Project {
  if (files.length === 0) return project;
  if (!into) return withNewSource(project, files);
  return withSource(project, into.id, (source) => {
    const byPath = new Map([...source.files, ...files].map((file) => [file.path, file]));
    return { ...source, files: [...byPath.values()] };
  });
}

/** What was pasted or dropped, and where in the project it belongs. `picked` stands in for an OpenAPI document. */
export function planImport(
  draft: { text: string; files: SourceFile[] },
  current: Project,
  picked?: SourceFile,
): ImportPlan {
  const files = draft.files.length > 0 ? draft.files : [pastedFile(draft.text)];
  const saved = files.find(({ text }) => WHETSTONE_FILE.test(text));
  const api = saved ? undefined : files.find(({ text }) => looksLikeOpenApi(text));
  const parts = files.map((file) =>
    saved || file === api ? { rest: file } : splitServerBlock(file),
  );
  const blocks = parts.flatMap(({ block }) => block ?? []);
  const sourceFiles = parts.flatMap(({ rest }) => (api && rest === api ? picked : rest) ?? []);
  const joined = sourceJoinedBy(sourceFiles, current.sources);
  // Pasted text has no file name to compare.
  const outdated = saved ? undefined : sourceUpdatedBy(draft.files, current.sources);
  const bytes = saved ? 0 : new Blob(sourceFiles.map(({ text }) => text)).size;
  const tooLarge =
    bytes > LIMITS.sourceBytes &&
    `That is ${megabytes(bytes)}, and the limit is ${megabytes(LIMITS.sourceBytes)}.`;
  const foreign = sourceFiles.filter(isOtherLanguage).map(({ path }) => path);
  const refusal = tooLarge || (foreign.length > 0 && adviceForOtherLanguages(foreign));
  const isBlank = files.every(({ text }) => text.trim() === "");
  return { saved, api, blocks, sourceFiles, joined, outdated, refusal, isBlank };
}

export function hintFor({ saved, blocks, joined }: ImportPlan): string {
  if (saved)
    return "Open it to see all that it holds, or take its names and descriptions into this project. Either way, no tool is called.";
  if (blocks.length > 0)
    return "These servers are added turned off. Their secrets are stored on Whetstone's server, not in the project.";
  if (joined)
    return `An import links this to ${joined.files[0]?.path}, so in this project they load together.`;
  return "Code runs in a sandbox, with no network until you allow a host.";
}
