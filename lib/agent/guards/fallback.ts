import type { Call } from "../call";
import { noteGuard, type TurnState } from "../turn";
import { type CheckedTarget, checkArguments } from "./check-arguments";

/** The tool to try when this one has failed, with the arguments mapped and checked. */
export async function fallbackFor(
  turn: TurnState,
  call: Call,
  failed: CheckedTarget,
): Promise<CheckedTarget | undefined> {
  const fallback = failed.tool.settings?.fallback;
  if (!fallback || !turn.guards.fallbacks.on) return undefined;
  const skip = (why: string): undefined => {
    noteGuard(
      turn,
      { callId: call.id },
      "fallback-skipped",
      `The fallback ${fallback.tool} ${why}`,
    );
  };

  const tool = turn.runnable.get(fallback.tool);
  if (!tool) return skip("does not exist, or is disabled.");

  const names = new Map(Object.entries(fallback.arguments ?? {}));
  const input = Object.fromEntries(
    Object.entries(failed.input).flatMap(([name, value]) => {
      const theirs = names.get(name) ?? name;
      return theirs === "" ? [] : [[theirs, value]];
    }),
  );
  const checked = await checkArguments(turn, call, { tool, input });
  if (!("outcome" in checked)) return checked;
  return (
    checked.issues &&
    skip(`refuses these arguments: ${checked.issues.map(({ message }) => message).join(" ")}`)
  );
}
