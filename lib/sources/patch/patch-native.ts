// A patched file is not on disk yet, so it is never run in Node. The sandbox checks the edits of the
// tools that it can read. For the others, the texts that Node gave are looked for in the files.
import type { Conflict, Edit } from "@/lib/domain/edit";
import type { Patch } from "@/lib/domain/patch";
import type { Source } from "@/lib/domain/source";
import type { ToolSpec } from "@/lib/domain/tool";
import type { Sandbox } from "@/lib/sandbox/sandbox";
import { descriptionAt } from "@/lib/schema/edits";
import { compileSources } from "../compile";
import { diffOf } from "./diff";

type Patcher = (sources: Source[], edits: Edit[], sandbox: Sandbox) => Promise<Patch>;

/** The same definition as the sandbox reads it, where its name may differ. */
function counterpartOf({ id, place }: ToolSpec, read: ToolSpec[]): ToolSpec | undefined {
  const [placed, another] = read.filter(
    (other) => other.place.file === place.file && other.place.line === place.line,
  );
  return placed && !another ? placed : read.find((other) => other.id === id);
}

export async function patchNative(
  sources: Source[],
  edits: Edit[],
  sandbox: Sandbox,
  patchInSandbox: Patcher,
): Promise<Patch> {
  const boxed = sources.map(({ native: _, ...source }) => source);
  const [{ tools }, { tools: read }] = await Promise.all([
    compileSources(sources, sandbox),
    compileSources(boxed, sandbox),
  ]);
  const pairs = new Map(tools.map((tool) => [tool.id, { tool, other: counterpartOf(tool, read) }]));
  const idInSandbox = (id: string): string => pairs.get(id)?.other?.id ?? id;

  /** The source of a tool that the sandbox does not read as Node does. */
  function unreadSourceOf(edit: Edit): string | undefined {
    const { tool, other } = ("toolId" in edit && pairs.get(edit.toolId)) || {};
    const path = "path" in edit ? edit.path : undefined;
    const readsAlike =
      tool &&
      other &&
      (!("text" in edit) || descriptionAt(tool, path) === descriptionAt(other, path));
    return readsAlike ? undefined : tool?.place.sourceId;
  }

  function forSandbox(edit: Edit): Edit {
    if (edit.kind !== "merge")
      return "toolId" in edit ? { ...edit, toolId: idInSandbox(edit.toolId) } : edit;
    return {
      ...edit,
      branches: edit.branches.map((one) => ({ ...one, toolId: idInSandbox(one.toolId) })),
    };
  }

  const given = new Map(
    edits.filter((edit) => !unreadSourceOf(edit)).map((edit) => [forSandbox(edit), edit]),
  );
  const checked = await patchInSandbox(boxed, [...given.keys()], sandbox);
  const refused = checked.refused.map(
    (one): Conflict => ({ ...one, edit: given.get(one.edit) ?? one.edit }),
  );
  const { patchTexts } = await import("../text-patch/patch-texts");
  let diff = "";
  const patched = sources.map((source, at) => {
    const own = edits.filter((edit) => unreadSourceOf(edit) === source.id);
    const written = patchTexts(checked.sources[at]?.files ?? source.files, { tools, edits: own });
    refused.push(...written.refused);
    diff += diffOf(source, written.patched);
    return { ...source, files: written.patched };
  });
  return { ...checked, sources: patched, diff, refused };
}
