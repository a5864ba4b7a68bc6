import { hasInjectedFault } from "@/lib/domain/call-tracker";
import { isLeftOut } from "@/lib/domain/share";
import { groupBy } from "@/lib/utils/collections";
import { canonicalJson } from "@/lib/utils/json";
import { code } from "@/lib/utils/phrases";
import { isNameOfReadingTool } from "../reading-tool";
import type { CallRow } from "../timeline/rows";

export function nameOf({ start }: CallRow): string {
  return code(start.name.slice(0, 100));
}

/** The same for identical calls. */
export function signatureOf({ start }: CallRow): string {
  return `${start.name} ${start.arguments === undefined ? start.rawArguments : canonicalJson(start.arguments)}`;
}

export function seemsToRead({ start }: CallRow): boolean {
  return isNameOfReadingTool(start.name);
}

/** In a transcript, a call that breaks its schema may have run all the same. */
export function succeeded({ end }: CallRow): boolean {
  if (!end) return false;
  const { outcome, error, result } = end;
  const refusedByUs = typeof result === "object" && result !== null && "error" in result;
  return outcome === "ok" || (outcome === "invalid-arguments" && !error && !refusedByUs);
}

/** False where a transcript or a share leaves the result out, so that nothing can be said of it. */
export function isRecorded({ notices, end }: CallRow): boolean {
  return !isLeftOut(end?.result) && !notices.some(({ kind }) => kind === "not-recorded");
}

export function grouped(calls: CallRow[], keyOf: (call: CallRow) => string): CallRow[][] {
  return [...groupBy(calls, keyOf).values()];
}

/** For each tool, the calls that ended with this outcome without an injected fault. `row` is the first. */
export function mistakes(calls: CallRow[], outcome: string): { row: CallRow; all: CallRow[] }[] {
  const found = calls.filter((call) => call.end?.outcome === outcome && !hasInjectedFault(call));
  return grouped(found, ({ start }) => start.name).flatMap((all) =>
    all[0] ? { row: all[0], all } : [],
  );
}

export function howOften({ length }: unknown[]): string {
  return length > 1 ? ` ${length.toLocaleString("en")} times` : "";
}
