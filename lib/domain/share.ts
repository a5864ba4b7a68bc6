export type ShareLink = {
  token: string;
  /** A path on this server, or a whole URL where the server knows its public address. */
  url: string;
  includeSource: boolean;
  createdAt: number;
};
