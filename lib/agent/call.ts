import type { Json } from "@/lib/domain/json";
import type { ToolSpec } from "@/lib/domain/tool";
import type { AbortScope } from "./abort-scope";
import type { CallEnding, CallFailure } from "./ending";

export type CallTarget = { tool: ToolSpec; input: Json };

/** A call that has started, made by the model or by another tool. */
export type Call = {
  id: string;
  name: string;
  step: number;
  /** Its position in the run. It seeds the retry jitter, because providers' call ids are random. */
  position: string;
  /** The same for identical calls. */
  signature: string;
  /** The tool and the arguments, or the reason why they could not be read. */
  target: CallTarget | CallFailure;
  /** The tools above it, outermost first; none for a call by the model. */
  callers: CallTarget[];
  scope: AbortScope;
  /** This call, or a nested call, ran a write that may have taken effect. */
  wrote: boolean;
  /** As `wrote`, where the write was neither a mock nor an injected fault. */
  reallyWrote?: boolean;
  /** A handler has started for it. */
  ran?: boolean;
  /** How many calls its handlers have made. */
  children: number;
};

/** Another call of the same step. */
export type Sibling = { toolId: string; ended: () => Promise<CallEnding> };

export function targetOf(call: Call): CallTarget | undefined {
  return "tool" in call.target ? call.target : undefined;
}
