import type { Project } from "@/lib/domain/project";
import type { ToolSpec } from "@/lib/domain/tool";
import { didYouMean } from "@/lib/similarity/nearest-names";
import { InputError } from "@/lib/utils/errors";
import { readMocksFile } from "./read-mocks";

type Flags = { readOnly?: string[]; mocks?: string };

function checkNames(names: string[], tools: ToolSpec[], source: string | undefined): void {
  const ids = tools.map(({ id }) => id);
  const unknown = names.find((name) => !ids.includes(name));
  if (unknown === undefined) return;
  throw new InputError(
    `${source} names "${unknown}", and there is no such tool.${didYouMean(unknown, ids)}`,
  );
}

export function readOnlyNames({ readOnly = [] }: Flags, tools: ToolSpec[]): string[] {
  const names = readOnly.flatMap((list) => list.split(/[\s,]+/)).filter(Boolean);
  checkNames(names, tools, "--read-only");
  return names;
}

/** What `--read-only` and `--mocks` say about the tools. */
export async function readToolSettings(
  flags: Flags,
  tools: ToolSpec[],
): Promise<Project["toolSettings"]> {
  const mocks = flags.mocks === undefined ? {} : await readMocksFile(flags.mocks);
  checkNames(Object.keys(mocks), tools, flags.mocks);
  const settings = new Map<string, Project["toolSettings"][string]>();
  for (const id of readOnlyNames(flags, tools)) settings.set(id, { effect: "read" });
  for (const [id, byArguments] of Object.entries(mocks)) {
    settings.set(id, { ...settings.get(id), handler: { kind: "mock", byArguments } });
  }
  return Object.fromEntries(settings);
}
