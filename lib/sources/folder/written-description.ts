import { importsIn } from "@/lib/domain/imports";
import type { Source } from "@/lib/domain/source";
import { resolveImport } from "@/lib/sandbox/program/read-links";
import { createModuleGraph } from "./module-graph";
import { staticText } from "./value-of";

/** Reads a description from the syntax, by its file and the index of its site. Empty if it has no text. */
export function writtenDescriptions(source: Source): (path: string, site: number) => string {
  const graph = createModuleGraph(
    source.files.map((file) => {
      const links = importsIn(file.text).map((name) => ({
        name,
        ...resolveImport(name, file.path, source),
      }));
      const own = links.filter(({ local }) => local).map(({ name, from }) => [name, from] as const);
      return { ...file, imports: Object.fromEntries(own) };
    }),
  );
  return (path, index) => {
    const file = graph.fileAt(path);
    const { description: node, ancestors = [] } = file?.sites[index] ?? {};
    return (file && node && staticText({ file, node, ancestors }, graph)?.text) ?? "";
  };
}
