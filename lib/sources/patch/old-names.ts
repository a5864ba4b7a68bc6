import type { SourceFile } from "@/lib/domain/source";
import { code, listed } from "@/lib/utils/phrases";

/** A name such as `search` is also an ordinary word, so it counts only in quotes or after `tools.`. */
function patternOf(name: string): RegExp {
  const escaped = name.replace(
    /[^\w]/g,
    (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`,
  );
  const before = /[-_.]|[a-z][A-Z]/.test(name) ? "(?<!\\w)" : "(?<=[\"'`]|[tT]ools\\.|tool-)";
  return new RegExp(`${before}${escaped}(?![\\w-])`, "u");
}

/** For each tool name that a patch removes, a note on the lines that still contain it. */
export function notesOnOldNames(names: string[], files: SourceFile[]): string[] {
  return names.flatMap((name) => {
    const pattern = patternOf(name);
    const places = files
      .filter(({ text }) => text.includes(name))
      .flatMap(({ path, text }) =>
        text.split("\n").flatMap((line, at) => (pattern.test(line) ? `${path}:${at + 1}` : [])),
      );
    return places.length > 0
      ? `No tool is named ${code(name)} after this patch, but it is still mentioned at ${listed(places, "and", 20)}.`
      : [];
  });
}
