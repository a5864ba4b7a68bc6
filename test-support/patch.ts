import type { Edit } from "@/lib/domain/edit";
import { patchSources } from "@/lib/sources/patch";
import { sandbox, sourceOf } from "./sandbox";

type Files = string | Record<string, string>;

export function patchOf(files: Files, ...edits: Edit[]) {
  return patchSources([sourceOf(files)], edits, sandbox);
}

/** The patched text or texts. It throws the first refusal. */
export async function patch(files: Files, ...edits: Edit[]) {
  const { sources, refused } = await patchOf(files, ...edits);
  if (refused[0]) throw new Error(refused[0].message);
  const texts = sources.flatMap((source) => source.files.map(({ text }) => text));
  return typeof files === "string" ? texts[0] : texts;
}

export function described(toolId: string, was: string, text: string): Edit {
  return { kind: "describe", toolId, was, text };
}

export function parameter(toolId: string, path: string, was: string, text: string): Edit {
  return { kind: "describe-parameter", toolId, path: path.split("."), was, text };
}

export function constrained(toolId: string, path: string, constraints: object): Edit {
  return { kind: "constrain-parameter", toolId, path: path.split("."), ...constraints };
}

export function renamed(toolId: string, name: string): Edit {
  return { kind: "rename", toolId, name };
}

export function disabled(toolId: string): Edit {
  return { kind: "disable", toolId };
}

/** Each branch's value is its tool's id. */
export function merged(name: string, ...toolIds: string[]): Edit {
  const branches = toolIds.map((toolId) => ({ value: toolId, toolId }));
  return { kind: "merge", name, description: "Merged", parameter: "scope", branches };
}
