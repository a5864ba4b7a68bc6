import { z } from "zod";
import { Conflict } from "./edit";
import { Source } from "./source";

/** Edits, written into the sources. */
export const Patch = z.object({
  sources: z.array(Source),
  /** For `git apply`. */
  diff: z.string(),
  /** The edits that are not in it, each with the reason. */
  refused: z.array(Conflict),
  /** Why the edited system prompt of a recorded agent is not in it. */
  systemRefusal: z.string().optional(),
  /** The names that no tool has any more. */
  oldNames: z.array(z.string()),
  /** Where the sources still mention those names. */
  notes: z.array(z.string()),
});
export type Patch = z.infer<typeof Patch>;
