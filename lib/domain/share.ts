import type { Json, JsonObject } from "./json";

/** The placeholder for anything that was left out of a share. */
export const LEFT_OUT = "[left out of this share]";

/** Whether a call's result is only the placeholder for one that a share left out. */
export function isLeftOut(result: Json | undefined): boolean {
  return result === LEFT_OUT || (result as JsonObject | null | undefined)?.error === LEFT_OUT;
}
