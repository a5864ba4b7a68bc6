import { z } from "zod";

const LocalKind = z.enum(["chat", "embedding"]);
export type LocalKind = z.infer<typeof LocalKind>;

/** The download state of one model on this machine. */
const LocalState = z.object({
  id: z.string(),
  kind: LocalKind,
  /** What is on disk, a download that stopped included. */
  bytes: z.number(),
  hasModel: z.boolean(),
  hasRuntime: z.boolean(),
});
export type LocalState = z.infer<typeof LocalState>;

/** The same, with what the server is doing about it. */
export const LocalProgress = LocalState.extend({
  isBusy: z.boolean(),
  error: z.string().optional(),
});
export type LocalProgress = z.infer<typeof LocalProgress>;
