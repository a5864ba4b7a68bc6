import type { Edit } from "@/lib/domain/edit";
import type { FileSource } from "@/lib/domain/source";
import type { ToolSpec } from "@/lib/domain/tool";
import { type FoundSite, findSites } from "@/lib/sandbox/program/find-sites";
import type { Sandbox } from "@/lib/sandbox/sandbox";
import { applyEdits } from "@/lib/schema/edits";
import { InputError } from "@/lib/utils/errors";
import { compileSource } from "../compile";
import type { CompiledCode } from "../compile-code";
import { applyCandidate, type Candidate, type Code, readCode } from "./code";
import { describeParameter, describeTool } from "./describe";
import { disableTool } from "./disable";
import { firstDifference } from "./fingerprint";
import { mergeInto } from "./merge";
import { renameTool } from "./rename";

const MOST_CANDIDATES = 25;

type Merge = Extract<Edit, { kind: "merge" }>;
type Located = { tool: ToolSpec; site: FoundSite };

const DOING = {
  describe: "The new description of",
  "describe-parameter": "The new parameter description of",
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

/** Writes edits into a source's code one at a time, keeping the first way that compiles as wanted. */
export async function patchCode(
  start: FileSource,
  edits: Edit[],
  sandbox: Sandbox,
): Promise<FileSource> {
  let source = start;
  let compiled = await compileSource(source, sandbox);
  let code: Code = readCode(source);
  /** The ids that edits use, where writing them in has changed a tool's own. */
  const newIds = new Map<string, string>();

  function locate(toolId: string): Located {
    const id = newIds.get(toolId) ?? toolId;
    const tool =
      compiled.tools.find((one) => one.id === id) ??
      compiled.tools.find(({ name }) => id.startsWith(`${name}#`));
    const file = code.files.find(({ path }) => path === tool?.place.file);
    const site = tool && file && findSites(file.ast)[compiled.sites.get(tool.id) ?? -1];
    if (!site) throw new InputError(`\`${toolId}\` is not defined in this source's code.`);
    return { tool, site };
  }

  async function write(
    kind: Edit["kind"],
    tool: ToolSpec,
    wanted: ToolSpec[],
    candidates: Iterable<Candidate>,
  ): Promise<void> {
    if (!firstDifference(wanted, compiled.tools)) return;
    let tries = 0;
    for (const candidate of candidates) {
      if (++tries > MOST_CANDIDATES) break;
      const patched = { ...source, files: applyCandidate(source.files, candidate) };
      const result = await compileSource(patched, sandbox);
      const isIntact =
        errorCount(result) <= errorCount(compiled) &&
        runnableCount(result.tools) >= runnableCount(wanted);
      if (!isIntact || firstDifference(wanted, result.tools)) continue;
      [source, compiled, code] = [patched, result, readCode(patched)];
      return;
    }
    throw new InputError(
      `${DOING[kind]} \`${tool.name}\` cannot be written into ${tool.place.file}:${tool.place.line} without changing something else. Make this edit by hand.`,
    );
  }

  async function change(edit: Exclude<Edit, Merge>): Promise<void> {
    const { tool, site } = locate(edit.toolId);
    const wanted = applyEdits(compiled.tools, [{ ...edit, toolId: tool.id }]).tools;
    const candidates =
      edit.kind === "describe"
        ? describeTool(code, site, edit)
        : edit.kind === "describe-parameter"
          ? describeParameter(code, site, edit)
          : edit.kind === "rename"
            ? renameTool(code, site, tool.name, edit.name)
            : disableTool(code, site, tool.name);
    await write(edit.kind, tool, wanted, candidates);
    if (edit.kind === "rename") newIds.set(edit.toolId, edit.name);
  }

  async function merge(edit: Merge): Promise<void> {
    const branches = edit.branches.map(({ value, toolId }) => ({
      value,
      toolId,
      ...locate(toolId),
    }));
    const current = branches.map(({ value, tool }) => ({ value, toolId: tool.id }));
    const merged = applyEdits(compiled.tools, [{ ...edit, branches: current }]).tools.find(
      (tool) => tool.merged,
    );
    // The last one, since by then all that the others refer to has been defined.
    const inOrder = branches.toSorted(
      (a, b) => (a.site.node.start ?? 0) - (b.site.node.start ?? 0),
    );
    const host = inOrder.findLast(({ site }) => site.schema) ?? inOrder[0];
    if (!host || !merged) return;
    // A bare schema carries its own description, which goes with it.
    const description = host.site.kind === "schema" ? "" : host.tool.description;
    const implementation = branches.every(({ tool }) => tool.implementation === "code")
      ? "code"
      : "none";
    const widened: ToolSpec = { ...merged, name: host.tool.name, description, implementation };
    const wanted = compiled.tools.map((tool) => (tool === host.tool ? widened : tool));
    await write("merge", merged, wanted, mergeInto(code, host, merged, branches));
    const { toolId } = host;
    for (const other of branches)
      if (other !== host) await change({ kind: "disable", toolId: other.toolId });
    await change({ kind: "describe", toolId, was: description, text: edit.description });
    await change({ kind: "rename", toolId, name: edit.name });
    newIds.set(edit.name, edit.name);
  }

  // Disabled tools go first, which frees their names; their other edits no longer matter.
  const disables = edits.filter((edit) => edit.kind === "disable");
  const disabled = new Set(disables.map(({ toolId }) => toolId));
  const mergedIds = new Set(edits.flatMap((edit) => (edit.kind === "merge" ? edit.name : [])));
  for (const edit of disables) if (!mergedIds.has(edit.toolId)) await change(edit);
  for (const edit of edits) {
    if (edit.kind === "merge") await merge(edit);
    else if (!disabled.has(edit.toolId)) await change(edit);
  }
  for (const edit of disables) if (mergedIds.has(edit.toolId)) await change(edit);
  return source;
}
