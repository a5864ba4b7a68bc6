import type { Conflict } from "./edit";
import type { Source } from "./source";

/** Edits, written into the sources. */
export type Patch = {
  sources: Source[];
  /** For `git apply`. */
  diff: string;
  /** The edits that are not in it, each with the reason. */
  refused: Conflict[];
  /** The names that no tool has any more. */
  oldNames: string[];
  /** Where the sources still mention those names. */
  notes: string[];
};
