import { z } from "zod";

/** Something that a guard did or saw, a provider's quirk, or an injected fault. */
export const Notice = z.object({
  from: z.enum(["guard", "quirk", "fault", "sandbox", "transcript", "user"]),
  /** A short kebab-case name, shown as the label on the timeline: `cache-hit`, `missing-call-id`. */
  kind: z.string(),
  message: z.string(),
});
export type Notice = z.infer<typeof Notice>;

/** The kind of the notice on a step that the answer cache answered. */
export const CACHED_ANSWER = "cached-answer";
