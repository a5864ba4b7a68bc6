/** How server actions answer, since Next hides the message of a thrown error. */
export type Result<Value> = { ok: true; value: Value } | { ok: false; error: string };
