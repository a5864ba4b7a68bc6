import { z } from "zod";

/** How a project compares with the file that `whetstone serve FILE` opened it from. */
export const FollowedFile = z.object({
  name: z.string(),
  /** `edited`: only the project's source has changed. `diverged`: the file has too. */
  state: z.enum(["same", "edited", "diverged"]),
  /** Why the file cannot be read at the moment. */
  error: z.string().optional(),
  /** The project's revision, which increases when a change on disk is loaded. */
  revision: z.number(),
  /** For a folder: the project of each agent or server in it. */
  groups: z
    .array(z.object({ projectId: z.string(), name: z.string(), tools: z.number() }))
    .optional(),
});
export type FollowedFile = z.infer<typeof FollowedFile>;
