import type { Json, JsonObject } from "./json";

/** What a share holds beside the conversation. */
export type ShareContents = {
  includeSource: boolean;
  includeSystem: boolean;
  includeResults: boolean;
};

/** Left out, a share has the system prompt and the results but no source, and lasts until revoked. */
export type ShareOptions = Partial<ShareContents> & { expiresInDays?: number };

export type ShareLink = ShareContents & {
  /** `published` is a copy of a run on another server. */
  kind: "run" | "experiment" | "published";
  token: string;
  /** A path on this server, or a whole URL where the server knows its public address. */
  url: string;
  /** The opening of the run's question, or the experiment's name. */
  title: string;
  /** It does not open, since the secret key that encrypts its list of secrets has changed. */
  isLocked: boolean;
  createdAt: number;
  expiresAt?: number;
};

/** Stands wherever something was left out of a share. */
export const LEFT_OUT = "[left out of this share]";

/** Whether a call's result is only a stand-in for one that a share left out. */
export function isLeftOut(result: Json | undefined): boolean {
  return result === LEFT_OUT || (result as JsonObject | null | undefined)?.error === LEFT_OUT;
}
