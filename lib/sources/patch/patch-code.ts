import type { Conflict, Edit, ToolEdit } from "@/lib/domain/edit";
import type { Source } from "@/lib/domain/source";
import type { ToolSpec } from "@/lib/domain/tool";
import { type DefinitionSite, findSites } from "@/lib/sandbox/program/find-sites";
import type { Sandbox } from "@/lib/sandbox/sandbox";
import { applyEdits, descriptionAt, inOrder } from "@/lib/schema/edits";
import type { MergeEdit } from "@/lib/schema/merge-tools";
import { InputError, isInputError } from "@/lib/utils/errors";
import { compileSource } from "../compile";
import type { CompiledCode } from "../compile-code";
import { differenceAfterMerge } from "./check-merge";
import { atCurrentTime, LATER_MS, withClockAt } from "./clock";
import { applyCandidate, type PatchAttempt, type PatchCandidate, readCode } from "./code";
import { constrainInCode, writeExamples } from "./constrain";
import { describeParameter, describeTool } from "./describe";
import { disableTool } from "./disable";
import { firstDifference } from "./fingerprint";
import { mergeInto, withEchoHandlers } from "./merge";
import { writeOptions } from "./options";
import { renameTool } from "./rename";

const MAX_CANDIDATES = 25;
const MIN_GROUP_SIZE = 4;

export type CodeEdit = ToolEdit | MergeEdit;
type Located = { tool: ToolSpec; site: DefinitionSite };
/** An extra check of the patched code. Returns the reason if it fails. */
type Check = (patched: Source) => Promise<string | undefined>;

const EDIT_LABELS = {
  describe: "The new description of",
  "describe-parameter": "The new parameter description of",
  "constrain-parameter": "The change to a parameter of",
  examples: "The input examples of",
  options: "The options of",
  rename: "The new name of",
  disable: "The removal of",
  merge: "The merge into",
};

function errorCount({ problems }: CompiledCode): number {
  return problems.filter(({ severity }) => severity === "error").length;
}

function runnableCount(tools: ToolSpec[]): number {
  return tools.filter(({ implementation }) => implementation === "code").length;
}

/**
 * Writes edits into a source's code one at a time, keeping the first candidate that compiles to the
 * wanted tools. An edit without one is refused and changes nothing. The clock is fixed at `now`.
 */
export async function patchCode(
  start: Source,
  edits: CodeEdit[],
  { sandbox, now }: { sandbox: Sandbox; now: number },
): Promise<{ source: Source; refused: Conflict[] }> {
  const compile = (one: Source, time = now): Promise<CompiledCode> =>
    compileSource(withClockAt(one, time), sandbox);
  let source = start;
  let compiled = await compile(source);
  let code = readCode(source);
  /** Maps the id that edits use to the tool's current id, after a rename or a merge. */
  let newIds = new Map<string, string>();
  const dependsOnClock = firstDifference(
    compiled.tools,
    (await compile(source, now + LATER_MS)).tools,
  );

  function locate(toolId: string): Located {
    const id = newIds.get(toolId) ?? toolId;
    const tool =
      compiled.tools.find((one) => one.id === id) ??
      compiled.tools.find(({ name }) => id.startsWith(`${name}#`));
    if (!tool) throw new InputError(`\`${toolId}\` is not defined in this source's code.`);
    const file = code.files.find(({ path }) => path === tool.place.file);
    const site = file && findSites(file.ast)[compiled.sites.get(tool.id) ?? -1];
    if (site) return { tool, site };
    throw new InputError(`${tool.place.file} cannot be patched until it parses as a whole module.`);
  }

  const withCandidate = (candidate: PatchCandidate): Source => ({
    ...source,
    files: applyCandidate(source.files, candidate),
  });

  /** Keeps a candidate that gives the wanted tools and breaks nothing. A failed check gives a reason. */
  async function keepIfRight(
    candidate: PatchCandidate,
    wanted: ToolSpec[],
    check?: Check,
  ): Promise<boolean | string> {
    const patched = withCandidate(candidate);
    const result = await compile(patched);
    const isIntact =
      errorCount(result) <= errorCount(compiled) &&
      runnableCount(result.tools) >= runnableCount(wanted);
    if (!isIntact || firstDifference(wanted, result.tools)) return false;
    const patchedCode = readCode(patched);
    if (patchedCode.files.length < code.files.length) return false;
    const failure = await check?.(patched);
    if (failure) return failure;
    [source, compiled, code] = [patched, result, patchedCode];
    return true;
  }

  function attemptsFor(edit: ToolEdit): Generator<PatchAttempt> {
    const { tool, site } = locate(edit.toolId);
    switch (edit.kind) {
      case "describe":
        return describeTool(code, site, edit);
      case "describe-parameter":
        return describeParameter(code, site, edit);
      case "constrain-parameter":
        return constrainInCode(code, site, tool, edit);
      case "examples":
        return writeExamples(code, site, edit);
      case "options":
        return writeOptions(code, site, edit);
      case "rename":
        return renameTool(code, site, tool.name, edit.name);
      case "disable":
        return disableTool(code, site, tool.name);
    }
  }

  /** Tries the first candidates of many edits in one load. Edits that fail are written singly later. */
  async function writeTogether(group: ToolEdit[]): Promise<void> {
    if (group.length < MIN_GROUP_SIZE) return;
    const splices = group.flatMap((edit) => {
      for (const attempt of attemptsFor(edit)) if (typeof attempt !== "string") return attempt;
      return [];
    });
    if (await keepIfRight(splices, applyEdits(compiled.tools, group).tools)) return;
    await writeTogether(group.slice(0, group.length >> 1));
    await writeTogether(group.slice(group.length >> 1));
  }

  async function write(
    kind: CodeEdit["kind"],
    tool: ToolSpec,
    wanted: ToolSpec[],
    attempts: Iterable<PatchAttempt>,
    check?: Check,
  ): Promise<void> {
    if (!firstDifference(wanted, compiled.tools)) return;
    let tries = 0;
    let reason: string | undefined;
    for (const attempt of attempts) {
      if (typeof attempt === "string") {
        reason ??= attempt;
        continue;
      }
      if (++tries > MAX_CANDIDATES) break;
      const outcome = await keepIfRight(attempt, wanted, check);
      if (outcome === true) return;
      reason ??= outcome || undefined;
    }
    const why = reason ? `. ${reason}` : " without changing something else.";
    throw new InputError(
      `${EDIT_LABELS[kind]} \`${tool.name}\` cannot be written into ${tool.place.file}:${tool.place.line}${why} Make this edit by hand.`,
    );
  }

  /** Fails if the patched description would keep today's date for ever. */
  function keepsClock(tool: ToolSpec, edit: { text: string; path?: string[] }): Check {
    const laterText = async (one: Source): Promise<string> => {
      const later = (await compile(one, now + LATER_MS)).tools.find(({ id }) => id === tool.id);
      return (later && descriptionAt(later, edit.path)) ?? "";
    };
    return async (patched) => {
      if (!dependsOnClock) return undefined;
      const was = descriptionAt(tool, edit.path) ?? "";
      const moved = atCurrentTime({ was, text: edit.text }, await laterText(source), was);
      const isFrozen = moved.text !== edit.text && (await laterText(patched)) === edit.text;
      return isFrozen
        ? "It holds the current date or time, which would become fixed text."
        : undefined;
    };
  }

  async function change(edit: ToolEdit): Promise<void> {
    const { tool } = locate(edit.toolId);
    const { tools: wanted, conflicts } = applyEdits(compiled.tools, [{ ...edit, toolId: tool.id }]);
    // This happens, for example, if the edit that would have freed the new name was refused.
    if (conflicts[0]) throw new InputError(conflicts[0].message);
    const check = "text" in edit ? keepsClock(tool, edit) : undefined;
    await write(edit.kind, tool, wanted, attemptsFor(edit), check);
    if (edit.kind === "rename") newIds.set(edit.toolId, edit.name);
  }

  async function merge(edit: MergeEdit): Promise<void> {
    const branches = edit.branches.map(({ value, toolId }) => ({
      value,
      toolId,
      ...locate(toolId),
    }));
    const current = branches.map(({ value, tool }) => ({ value, toolId: tool.id }));
    const applied = applyEdits(compiled.tools, [{ ...edit, branches: current }]);
    const merged = applied.tools.find((tool) => tool.merged);
    // The last tool becomes the merged one, since all that the others use is defined by then.
    const asWritten = branches.toSorted(
      (a, b) => (a.site.node.start ?? 0) - (b.site.node.start ?? 0),
    );
    const host = asWritten.findLast(({ site }) => site.schema) ?? asWritten[0];
    if (!host || !merged) throw new InputError(applied.conflicts[0]?.message);
    // A bare schema holds its own description, which is lost when the schema is replaced.
    const description = host.site.kind === "schema" ? "" : host.tool.description;
    const implementation = branches.every(({ tool }) => tool.implementation === "code")
      ? "code"
      : "none";
    const widened: ToolSpec = { ...merged, name: host.tool.name, description, implementation };
    const wanted = compiled.tools.map((tool) => (tool === host.tool ? widened : tool));

    const compare = (before: Source, after: Source): Promise<string | undefined> =>
      differenceAfterMerge(
        { before: withClockAt(before, now), after: withClockAt(after, now) },
        { ...merged, id: host.tool.id },
        sandbox,
      );
    // Handlers that return their input let us compare arguments, even if the real ones cannot run.
    const behavesAlike: Check = async (patched) => {
      if (!host.site.handler) return undefined;
      const { before, after } = withEchoHandlers({ code, host, merged, branches });
      return (
        (await compare(withCandidate(before), withCandidate(after))) ?? compare(source, patched)
      );
    };
    await write(
      "merge",
      merged,
      wanted,
      [mergeInto({ code, host, merged, branches })],
      behavesAlike,
    );

    const { toolId } = host;
    for (const other of branches)
      if (other !== host) await change({ kind: "disable", toolId: other.toolId });
    const { tool, site } = locate(toolId);
    const described = compiled.tools.map((one) =>
      one === tool ? { ...one, description: edit.description } : one,
    );
    const newText = { was: description, text: edit.description };
    await write("merge", merged, described, describeTool(code, site, newText, { replaces: true }));
    await change({ kind: "rename", toolId, name: edit.name });
    newIds.set(edit.name, edit.name);
  }

  const mergedIds = new Set(edits.flatMap((edit) => (edit.kind === "merge" ? edit.name : [])));
  // A description that depends on the clock needs the check that `change` makes.
  const isPlain = (toolId: string): boolean =>
    !dependsOnClock &&
    !mergedIds.has(toolId) &&
    compiled.tools.some(
      ({ id, place }) => id === toolId && code.files.some(({ path }) => path === place.file),
    );
  for (const kind of ["describe", "describe-parameter"]) {
    await writeTogether(
      edits
        .filter((edit) => "text" in edit)
        .filter((edit) => edit.kind === kind && isPlain(edit.toolId)),
    );
  }

  const refused: Conflict[] = [];
  const removed = new Set<string>();
  // Disabled tools go first, which frees their names; their other edits no longer matter.
  const goesFirst = (edit: Edit): boolean => edit.kind === "disable" && !mergedIds.has(edit.toolId);
  for (const edit of inOrder(edits).sort((a, b) => Number(goesFirst(b)) - Number(goesFirst(a)))) {
    const id = edit.kind === "merge" ? edit.name : edit.toolId;
    if (removed.has(id)) continue;
    const before = [source, compiled, code, new Map(newIds)] as const;
    try {
      if (refused.some((one) => one.edit.kind === "merge" && one.edit.name === id)) {
        throw new InputError(`The merge into \`${id}\` was refused, so there is no such tool.`);
      }
      await (edit.kind === "merge" ? merge(edit) : change(edit));
      if (edit.kind === "disable") removed.add(id);
    } catch (error) {
      if (!isInputError(error)) throw error;
      [source, compiled, code, newIds] = before;
      refused.push({ edit, message: error.message });
    }
  }
  return { source, refused };
}
