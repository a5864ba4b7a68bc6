import { posix } from "node:path";
import { FILE_HEADERS_ONLY, formatPatch, structuredPatch } from "diff";
import type { Conflict, Edit } from "@/lib/domain/edit";
import type { Source } from "@/lib/domain/source";
import type { ToolSpec } from "@/lib/domain/tool";
import { isDocument } from "@/lib/sandbox/is-document";
import type { Sandbox } from "@/lib/sandbox/sandbox";
import { keyInSource } from "@/lib/sandbox/tool-id";
import { applyEdits } from "@/lib/schema/edits";
import { InputError } from "@/lib/utils/errors";
import { compileSources } from "./compile";
import { patchDocument } from "./documents/patch-document";
import { firstDifference } from "./patch/fingerprint";
import { patchCode } from "./patch/patch-code";

/** The edits that concern one source, by the ids that its tools have within it. */
function editsFor(
  source: Source,
  tools: ToolSpec[],
  edits: Edit[],
): { edit: Edit; file?: string }[] {
  const places = new Map(tools.map(({ id, place }) => [id, place]));
  const own = <Target extends { toolId: string }>(target: Target): Target => ({
    ...target,
    toolId: keyInSource(target.toolId, source.id),
  });
  return edits.flatMap((edit) => {
    const place = places.get(
      edit.kind === "merge" ? (edit.branches[0]?.toolId ?? "") : edit.toolId,
    );
    if (place && edit.kind === "merge") {
      if (
        edit.branches.some(
          ({ toolId }) =>
            places.get(toolId)?.file !== place.file ||
            places.get(toolId)?.sourceId !== place.sourceId,
        )
      ) {
        throw new InputError(
          `The tools merged into \`${edit.name}\` are in different files. Move them into one, or merge them by hand.`,
        );
      }
      places.set(edit.name, place);
    }
    if (place?.sourceId !== source.id) return [];
    return {
      file: place.file,
      edit: edit.kind === "merge" ? { ...edit, branches: edit.branches.map(own) } : own(edit),
    };
  });
}

async function patchSource(
  source: Source,
  edits: { edit: Edit; file?: string }[],
  sandbox: Sandbox,
): Promise<Source> {
  const editsIn = (paths: string[]): Edit[] =>
    edits.filter(({ file }) => paths.includes(file ?? "")).map(({ edit }) => edit);
  const inCode = editsIn(source.files.filter((file) => !isDocument(file)).map(({ path }) => path));
  const { files } = inCode.length > 0 ? await patchCode(source, inCode, sandbox) : source;
  return {
    ...source,
    files: files.map((file) => {
      const own = isDocument(file) ? editsIn([file.path]) : [];
      return own.length > 0 ? { ...file, text: patchDocument(file, own) } : file;
    }),
  };
}

/**
 * With Git's own header, `git apply` reads the paths from the repository's root, wherever it is run.
 * Without it, they start from the current folder, which suits files whose folder is not known.
 */
function diffOf({ folder, files }: Source, patched: Source): string {
  const options = { context: 3 };
  const diffs = files.map(({ path, text }, index) => {
    const after = patched.files[index]?.text ?? text;
    if (after === text) return "";
    const [from = "", to = ""] = ["a", "b"].map((side) => posix.join(side, folder ?? "", path));
    const patch = structuredPatch(from, to, text, after, undefined, undefined, options);
    return formatPatch({ ...patch, isGit: folder !== undefined }, FILE_HEADERS_ONLY);
  });
  return diffs.join("");
}

/** The sources with the edits written in, and a diff that `git apply` takes. Edits in conflict are passed over. */
export async function patchSources(
  sources: Source[],
  edits: Edit[],
  sandbox: Sandbox,
): Promise<{ sources: Source[]; diff: string; refused: Conflict[]; notes: string[] }> {
  const { tools } = await compileSources(sources, sandbox);
  const variant = applyEdits(tools, edits);
  const fitting = edits.filter(
    (edit) => !variant.conflicts.some((conflict) => conflict.edit === edit),
  );
  const patched: Source[] = [];
  for (const source of sources) {
    patched.push(await patchSource(source, editsFor(source, tools, fitting), sandbox));
  }
  const different = firstDifference(variant.tools, (await compileSources(patched, sandbox)).tools);
  if (different) {
    throw new InputError(
      `The patched source would not give \`${different}\` as it is edited. Make this edit by hand.`,
    );
  }
  const diff = sources.map((source, at) => diffOf(source, patched[at] ?? source)).join("");
  return { sources: patched, diff, refused: variant.conflicts, notes: [] };
}
