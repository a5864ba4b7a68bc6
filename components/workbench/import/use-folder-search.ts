import { useEffect, useState } from "react";
import { api } from "@/components/api/client";
import type { FolderTools, SearchedFolder } from "@/lib/domain/folder-search";
import { LIMITS } from "@/lib/domain/limits";
import { charactersIn } from "@/lib/domain/source-size";
import { findTools } from "@/lib/sources/folder/find-tools";
import { megabytes } from "@/lib/utils/phrases";
import { type Result, resultOf } from "@/lib/utils/result";
import { type GivenFolder, treeOf } from "./given-folder";

const PROGRESS_STEP = 50;

export type FolderSearch = {
  name: string;
  read: number;
  total: number;
  result?: Result<FolderTools & { searched: number }>;
};

/** Reads the folder here, and sends the server only the files that may have tools and those that they import. */
export function useFolderSearch(given: GivenFolder): FolderSearch {
  const [search, setSearch] = useState<FolderSearch>({ name: "", read: 0, total: 0 });
  useEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    const { folder, start } = treeOf(given);
    const change = (fields: Partial<FolderSearch>): void => {
      if (!signal.aborted) setSearch((before) => ({ ...before, ...fields }));
    };
    async function group(searched: SearchedFolder): Promise<FolderTools> {
      if (charactersIn(searched) > LIMITS.uploadBytes) {
        throw new Error(
          `The files with tools are over the limit of ${megabytes(LIMITS.uploadBytes)}. Choose one package, or run \`whetstone serve .\` in the folder.`,
        );
      }
      return api.tools.findInFolder(searched, { signal });
    }
    setSearch({ name: start, read: 0, total: 0 });
    const finding = findTools(folder, start, group, (read, total) => {
      if (read % PROGRESS_STEP === 0 || read === total) change({ read, total });
    });
    void resultOf(finding).then((result) => change({ result }));
    return () => controller.abort();
  }, [given]);
  return search;
}
