import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import type { Edit } from "@/lib/domain/edit";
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

export function diffOfFile(path: string, before: string, after: string): string {
  if (after === before) return "";
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  return createTwoFilesPatch(
    `a/${path}`,
    `b/${path}`,
    before,
    after,
    undefined,
    undefined,
    options,
  );
}

function diffOf(before: Source[], after: Source[]): string {
  const patched = after.flatMap(({ files }) => files);
  return before
    .flatMap(({ files }) => files)
    .map(({ path, text }, index) => diffOfFile(path, text, patched[index]?.text ?? text))
    .join("");
}

/** The sources with the edits written in, and a diff that `git apply` takes. Edits in conflict are passed over. */
export async function patchSources(
  sources: Source[],
  edits: Edit[],
  sandbox: Sandbox,
): Promise<{ sources: Source[]; diff: string }> {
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
  return { sources: patched, diff: diffOf(sources, patched) };
}
