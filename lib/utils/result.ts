import { messageOf } from "./errors";

/** A value, or a message for the user that says why there is none. */
export type Result<Value> = { ok: true; value: Value } | { ok: false; error: string };

/** Never rejects: a failure becomes part of the result. */
export function resultOf<Value>(work: Promise<Value>): Promise<Result<Value>> {
  return work.then(
    (value) => ({ ok: true, value }),
    (error: unknown) => ({ ok: false, error: messageOf(error) }),
  );
}
