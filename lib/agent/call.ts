import type { Json } from "@/lib/domain/json";
import type { ToolSpec } from "@/lib/domain/tool";
import type { Ending, Failure } from "./ending";
import type { Scope } from "./scope";

export type CallTarget = { tool: ToolSpec; input: Json };

/** A call that has started, made by the model or by another tool. */
export type Call = {
  id: string;
  name: string;
  step: number;
  /** Its place in the run. Providers draw ids at random, so the jitter of its retries goes by this. */
  position: string;
  /** The same for identical calls. */
  signature: string;
  /** What it asks for, or why that could not be read. */
  target: CallTarget | Failure;
  /** The tools above it, outermost first; none for a call by the model. */
  callers: CallTarget[];
  scope: Scope;
  /** It, or a call below it, ran a write that may have taken effect. */
  wrote: boolean;
  /** As `wrote`, where the write was neither a mock nor an injected fault. */
  reallyWrote?: boolean;
  /** A handler has started for it. */
  ran?: boolean;
  /** How many calls its handlers have made. */
  children: number;
};

/** Another call of the same step. */
export type Sibling = { toolId: string; ended: () => Promise<Ending> };

export function targetOf(call: Call): CallTarget | undefined {
  return "tool" in call.target ? call.target : undefined;
}
