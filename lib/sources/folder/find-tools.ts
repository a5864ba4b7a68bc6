import type { SearchedFolder } from "@/lib/domain/folder-search";
import { adviceForOtherLanguages } from "@/lib/domain/other-languages";
import { type Folder, pathFrom } from "./folder";
import type { FoundGroups } from "./group-tools";
import { type SearchProgress, searchFolder } from "./search-folder";

/**
 * Finds the tools in `start`, grouped by the agent or server that offers them. `group` is `groupTools`,
 * or a call to a server that runs it.
 */
export async function findTools<
  Found extends Pick<FoundGroups, "warnings"> & { groups: unknown[] },
>(
  folder: Folder,
  start: string,
  group: (searched: SearchedFolder) => Found | Promise<Found>,
  onProgress?: SearchProgress,
): Promise<Found & { searched: number }> {
  let searched = await searchFolder(folder, start, { onProgress });
  let found = await group(searched);
  // A published package has only its build.
  if (found.groups.length === 0 && searched.otherLanguages.length === 0) {
    searched = await searchFolder(folder, start, { onProgress, builds: true });
    found = await group(searched);
  }
  const others = searched.otherLanguages.map((path) => pathFrom(start, path));
  const advice = others.length > 0 ? [adviceForOtherLanguages(others)] : [];
  return { ...found, warnings: [...found.warnings, ...advice], searched: searched.searched };
}
