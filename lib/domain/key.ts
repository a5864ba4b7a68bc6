/** That an origin has a key, and where from. The key itself never leaves the server. */
export type KeyEntry = { origin: string; from: "environment" | "settings"; variable?: string };
