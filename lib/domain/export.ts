import type { SourceFile } from "./source";

/** A toolset in a form to take away. */
export type Export = {
  files: SourceFile[];
  /** The commands that run it, if it runs. */
  commands: string[];
  /** What was left out, and what the user still has to do. */
  notes: string[];
};

export const AGENT_FORMATS = ["ai-sdk", "openai-typescript", "openai-python"] as const;
export type AgentFormat = (typeof AGENT_FORMATS)[number];
