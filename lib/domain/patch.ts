import { z } from "zod";
import { Conflict, Edit } from "./edit";
import { Source, SourceFile } from "./source";

/** What the user adds to their agent for an edit that is a setting: lines of code, and the files that they import. */
export const SettingCode = z.object({ edit: Edit, code: z.string(), files: z.array(SourceFile) });
export type SettingCode = z.infer<typeof SettingCode>;

/** Edits, written into the sources. */
export const Patch = z.object({
  sources: z.array(Source),
  /** For `git apply`. */
  diff: z.string(),
  /** The edits that are not in it, each with the reason. */
  refused: z.array(Conflict),
  settings: z.array(SettingCode),
  /** The names that no tool has any more. */
  oldNames: z.array(z.string()),
  /** Where the sources still mention those names. */
  notes: z.array(z.string()),
});
export type Patch = z.infer<typeof Patch>;
