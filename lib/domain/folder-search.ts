import { z } from "zod";
import { Source, SourceFile } from "./source";

/** A file, with what the files around it say about it. */
const LinkedFile = SourceFile.extend({
  /** The file that each import leads to, for those that are the user's own. */
  imports: z.record(z.string(), z.string()),
  package: z.object({ folder: z.string(), name: z.string() }).optional(),
  zod: z.literal([3, 4]).optional(),
});
export type LinkedFile = z.infer<typeof LinkedFile>;

/** What a search of the folder `start` has read. Paths start at the root of the tree that holds it. */
export const SearchedFolder = z.object({
  start: z.string(),
  /** The files that may define or offer tools. */
  candidates: z.array(z.string()),
  /** Those, and all that they import. */
  files: z.array(LinkedFile),
  /** Files with tools in a language that cannot be loaded. */
  otherLanguages: z.array(z.string()),
  searched: z.number(),
  warnings: z.array(z.string()),
});
export type SearchedFolder = z.infer<typeof SearchedFolder>;

/** A source for each group, with the names of its tools that loaded and of those that did not. */
export const FolderTools = z.object({
  groups: z.array(
    z.object({ source: Source, tools: z.array(z.string()), unread: z.array(z.string()) }),
  ),
  warnings: z.array(z.string()),
});
export type FolderTools = z.infer<typeof FolderTools>;
