import type { FolderTools, SearchedFolder } from "@/lib/domain/folder-search";
import { charactersIn } from "@/lib/domain/source-size";
import type { Sandbox } from "@/lib/sandbox/sandbox";
import { compileSource } from "@/lib/sources/compile";
import { hasFoundTools, mainFirst, noteOnEmptyGroup } from "@/lib/sources/folder/group-problems";
import { groupTools } from "@/lib/sources/folder/group-tools";
import { mapInTurns, runTask } from "@/lib/utils/event-loop";

export async function findInFolder(
  searched: SearchedFolder,
  sandbox: Sandbox,
): Promise<FolderTools> {
  const task = { name: "groupTools", characters: charactersIn(searched) } as const;
  const found = await runTask(task, groupTools, searched);
  const all = await mapInTurns(found.groups, async ({ source }) => ({
    source,
    ...(await compileSource(source, sandbox)),
  }));
  const groups = mainFirst(all.filter(hasFoundTools), ({ source }) => source).map(
    ({ source, tools, problems }) => {
      const names = tools.map(({ name }) => name);
      const unread = problems.flatMap(({ tool }) => (tool && !names.includes(tool) ? tool : []));
      return { source, tools: names, unread: [...new Set(unread)] };
    },
  );
  const notes = all.flatMap(
    (one) => (!hasFoundTools(one) && noteOnEmptyGroup(one.source, one)) || [],
  );
  return { groups, warnings: [...found.warnings, ...notes] };
}
