import { z } from "zod";

/** What a share includes besides the conversation. */
export const ShareContents = z.object({
  includeSource: z.boolean().default(false),
  includeSystem: z.boolean().default(true),
  includeResults: z.boolean().default(true),
});
export type ShareContents = z.infer<typeof ShareContents>;

export const ExpiresInDays = z.number().positive().max(3650).optional();

/** Without `expiresInDays`, a link works until it is revoked. */
export const ShareOptions = ShareContents.extend({ expiresInDays: ExpiresInDays });
export type ShareOptions = z.infer<typeof ShareOptions>;

export const ShareLink = ShareContents.extend({
  /** `published` is a copy of a run on another server. */
  kind: z.enum(["run", "experiment", "published"]),
  token: z.string(),
  /** A path on this server, or a full URL if the server knows its public address. */
  url: z.string(),
  /** The start of the run's question, or the experiment's name. */
  title: z.string(),
  /** The link does not open, because the secret key that encrypts its list of secrets has changed. */
  isLocked: z.boolean(),
  createdAt: z.number(),
  expiresAt: z.number().optional(),
});
export type ShareLink = z.infer<typeof ShareLink>;
