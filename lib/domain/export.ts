import { z } from "zod";
import { SourceFile } from "./source";

/** Tools, exported as files. */
export const Export = z.object({
  files: z.array(SourceFile),
  /** The commands that run it, if it runs. */
  commands: z.array(z.string()),
  /** What was left out, and what the user still has to do. */
  notes: z.array(z.string()),
});
export type Export = z.infer<typeof Export>;

export const AGENT_FORMATS = ["ai-sdk", "openai-typescript", "openai-python"] as const;
export type AgentFormat = (typeof AGENT_FORMATS)[number];
