import { z } from "zod";

/** A tool that was added has no `before`, and one that was removed has no `after`. */
export const CapturedChange = z.object({
  /** Milliseconds since 1970. */
  at: z.number(),
  /** Left out for a change of the system prompt. */
  tool: z.string().optional(),
  before: z.string().optional(),
  after: z.string().optional(),
});
export type CapturedChange = z.infer<typeof CapturedChange>;

/** What the recorder knows about an agent, besides the definitions of its tools. */
export const Captured = z.object({
  /** The main agent's system prompt, as it was sent. */
  system: z.string(),
  /** The main agent and then its sub-agents, each with the names of its tools. */
  agents: z.array(z.object({ systemHash: z.string(), tools: z.array(z.string()) })),
  /** The latest first. */
  changes: z.array(CapturedChange),
});
export type Captured = z.infer<typeof Captured>;

/** A lasting address of the recorder. `path` follows the server's origin. */
export const RecorderAddress = z.object({
  path: z.string(),
  upstream: z.string(),
  createdAt: z.number(),
});
export type RecorderAddress = z.infer<typeof RecorderAddress>;
