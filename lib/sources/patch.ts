import { posix } from "node:path";
import type { Conflict, Edit } from "@/lib/domain/edit";
import type { Patch } from "@/lib/domain/patch";
import type { Source, SourceFile } from "@/lib/domain/source";
import type { ToolSpec } from "@/lib/domain/tool";
import { isDocument } from "@/lib/sandbox/is-document";
import type { Sandbox } from "@/lib/sandbox/sandbox";
import { keyInSource } from "@/lib/sandbox/tool-id";
import { applyEdits, descriptionAt, inOrder } from "@/lib/schema/edits";
import { isInputError } from "@/lib/utils/errors";
import { compileSources } from "./compile";
import { patchDocument } from "./documents/patch-document";
import { readDocument } from "./documents/read-document";
import { settingsCode } from "./export/setting-code";
import { atCurrentTime, LATER_MS, withClockAt } from "./patch/clock";
import { diffOf } from "./patch/diff";
import { firstDifference } from "./patch/fingerprint";
import { notesOnOldNames } from "./patch/old-names";
import { type CodeEdit, patchCode } from "./patch/patch-code";
import { patchNative } from "./patch/patch-native";
import { withOrder, withSystem } from "./patch/whole-agent";

/** `edit` uses the tool ids within its source. `given` is the edit as the caller passed it. */
type Routed = { edit: CodeEdit; given: Edit; sourceId: string; file?: string };

/** Finds the file of each edit. `given` maps each edit to the original that a refusal reports. */
function route(
  tools: ToolSpec[],
  given: Map<CodeEdit, Edit>,
): { routed: Routed[]; refused: Conflict[] } {
  const { conflicts } = applyEdits(tools, [...given.keys()]);
  const places = new Map(tools.map(({ id, place }) => [id, place]));
  const routed: Routed[] = [];
  const refused: Conflict[] = [];
  for (const edit of inOrder([...given.keys()])) {
    const original = given.get(edit) ?? edit;
    const targets = edit.kind === "merge" ? edit.branches : [edit];
    const [place, ...others] = targets.map(({ toolId }) => places.get(toolId));
    const conflict = conflicts.find((one) => one.edit === edit)?.message;
    const isInOneFile = others.every(
      (other) => other?.file === place?.file && other?.sourceId === place?.sourceId,
    );
    if (conflict || !place || !isInOneFile) {
      const apart =
        "The merged tools are in different files. Move them into one, or merge them by hand.";
      refused.push({ edit: original, message: conflict ?? apart });
      continue;
    }
    if (edit.kind === "merge") places.set(edit.name, place);
    const own = <Target extends { toolId: string }>(target: Target): Target => ({
      ...target,
      toolId: keyInSource(target.toolId, place.sourceId),
    });
    const local = edit.kind === "merge" ? { ...edit, branches: edit.branches.map(own) } : own(edit);
    routed.push({ ...place, edit: local, given: original });
  }
  return { routed, refused };
}

/** Writes all edits at once. If that fails, adds them one at a time to find the failing ones. */
function writeDocument(file: SourceFile, edits: Edit[]): { text: string; refused: Conflict[] } {
  const { tools } = readDocument(file, "");
  function attempt(chosen: Edit[]): { text: string } | { message: string } {
    const wanted = applyEdits(tools, chosen);
    if (wanted.conflicts[0]) return wanted.conflicts[0];
    try {
      const text = patchDocument(file, chosen);
      if (!firstDifference(wanted.tools, readDocument({ ...file, text }, "").tools))
        return { text };
    } catch (error) {
      if (isInputError(error)) return error;
      throw error;
    }
    return {
      message: `It cannot be written into ${file.path} without changing something else. Make this edit by hand.`,
    };
  }
  const whole = attempt(edits);
  if ("text" in whole) return { ...whole, refused: [] };
  let { text } = file;
  const written: Edit[] = [];
  const refused: Conflict[] = [];
  // Removals go first, since a rename may need the name that one frees.
  const isRemoval = (edit: Edit): boolean =>
    edit.kind === "disable" && tools.some(({ id }) => id === edit.toolId);
  for (const edit of edits.toSorted((a, b) => Number(isRemoval(b)) - Number(isRemoval(a)))) {
    const result = attempt([...written, edit]);
    if ("text" in result) {
      text = result.text;
      written.push(edit);
    } else refused.push({ edit, message: result.message });
  }
  return { text, refused };
}

async function patchSource(
  source: Source,
  routed: Routed[],
  options: { sandbox: Sandbox; now: number },
): Promise<{ source: Source; refused: Conflict[] }> {
  const editsIn = (files: SourceFile[]): CodeEdit[] =>
    routed.filter(({ file }) => files.some(({ path }) => path === file)).map(({ edit }) => edit);
  const inCode = editsIn(source.files.filter((file) => !isDocument(file)));
  const patched = inCode.length > 0 ? await patchCode(source, inCode, options) : undefined;
  const refused = patched?.refused ?? [];
  const files = (patched?.source ?? source).files.map((file) => {
    const own = isDocument(file) ? editsIn([file]) : [];
    if (own.length === 0) return file;
    const written = writeDocument(file, own);
    refused.push(...written.refused);
    return { ...file, text: written.text };
  });
  const given = new Map<Edit, Edit>(routed.map((one) => [one.edit, one.given]));
  return {
    source: { ...source, files },
    refused: refused.map(({ edit, message }) => ({ edit: given.get(edit) ?? edit, message })),
  };
}

/** The sources with the edits written in. Each edit that cannot be written is refused alone. */
export function patchSources(sources: Source[], edits: Edit[], sandbox: Sandbox): Promise<Patch> {
  return sources.some(sandbox.runsNatively)
    ? patchNative(sources, edits, sandbox, patchInSandbox)
    : patchInSandbox(sources, edits, sandbox);
}

async function patchInSandbox(sources: Source[], edits: Edit[], sandbox: Sandbox): Promise<Patch> {
  const now = Date.now();
  const toolsAt = async (time: number): Promise<ToolSpec[]> => {
    const fixed = sources.map((source) => withClockAt(source, time));
    return (await compileSources(fixed, sandbox)).tools;
  };
  const [tools, later] = await Promise.all([toolsAt(now), toolsAt(now + LATER_MS)]);

  function current(edit: CodeEdit): CodeEdit {
    if (!("text" in edit)) return edit;
    const [text, laterText] = [tools, later].map((list) => {
      const tool = list.find(({ id }) => id === edit.toolId);
      return tool && descriptionAt(tool, "path" in edit ? edit.path : undefined);
    });
    return text && laterText ? { ...edit, ...atCurrentTime(edit, text, laterText) } : edit;
  }

  const ofTools = edits.filter((edit) => "toolId" in edit || edit.kind === "merge");
  const { routed, refused } = route(tools, new Map(ofTools.map((edit) => [current(edit), edit])));
  for (const edit of edits.filter(({ kind }) => kind === "instructions")) {
    refused.push({
      edit,
      message: "Put this text in the server's own code, as its `instructions`.",
    });
  }
  let patched: Source[] = [];
  for (const source of sources) {
    const own = routed.filter(({ sourceId }) => sourceId === source.id);
    const result = await patchSource(source, own, { sandbox, now });
    patched.push(result.source);
    refused.push(...result.refused);
  }
  const written = edits.filter(
    (edit) => !("text" in edit) && !refused.some((one) => one.edit === edit),
  );
  const ordered = applyEdits(tools, written);
  const names = ordered.tools.map(({ name }) => name);
  for (const edit of edits.filter((one) => one.kind === "order" || one.kind === "system")) {
    const result =
      ordered.conflicts.find((one) => one.edit === edit)?.message ??
      (await (edit.kind === "order"
        ? withOrder(patched, names, { sandbox, now })
        : withSystem(patched, edit, { sandbox, now })));
    if (typeof result === "string") refused.push({ edit, message: result });
    else patched = result;
  }
  const remaining = new Set(names);
  const oldNames = tools.map(({ name }) => name).filter((name) => !remaining.has(name));
  const files = patched.flatMap(({ folder = "", files }) =>
    files.map(({ path, text }) => ({ path: posix.join(folder, path), text })),
  );
  return {
    sources: patched,
    diff: sources.map((source, at) => diffOf(source, (patched[at] ?? source).files)).join(""),
    refused,
    settings: settingsCode(edits, applyEdits(tools, edits).tools),
    oldNames,
    notes: notesOnOldNames(oldNames, files),
  };
}
