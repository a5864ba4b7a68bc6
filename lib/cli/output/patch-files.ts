import { readFile } from "node:fs/promises";
import { relative, resolve, sep } from "node:path";
import type { Edit } from "@/lib/domain/edit";
import type { Source } from "@/lib/domain/source";
import type { Sandbox } from "@/lib/sandbox/sandbox";
import { diffOfFile, patchSources } from "@/lib/sources/patch";
import { InputError } from "@/lib/utils/errors";

/** The folder that a source's paths start from: the one above as many parts as its first path has. */
function rootOf(path: string, sources: Source[]): string {
  const first = sources[0]?.files[0]?.path ?? "";
  return resolve(path, ...first.split("/").map(() => ".."));
}

/**
 * The edits as a patch on the files as they are on disk. Its paths start from the current folder,
 * or from the tools' own if they lie outside it.
 */
export async function patchFiles(
  path: string,
  sources: Source[],
  edits: Edit[],
  sandbox: Sandbox,
): Promise<string> {
  const root = rootOf(path, sources);
  const isInside = !relative(process.cwd(), root).startsWith("..");
  const after = (await patchSources(sources, edits, sandbox)).sources.flatMap(({ files }) => files);
  let patch = "";
  for (const [at, file] of sources.flatMap(({ files }) => files).entries()) {
    const text = after[at]?.text ?? file.text;
    if (text === file.text) continue;
    const place = resolve(root, file.path);
    const saved = await readFile(place, "utf8").catch(() => "");
    if (saved !== file.text) {
      throw new InputError(
        `The descriptions are not in ${path} as it stands, so change them where they come from.`,
      );
    }
    const name = relative(isInside ? process.cwd() : root, place).replaceAll(sep, "/");
    patch += diffOfFile(name, saved, text);
  }
  return patch;
}
