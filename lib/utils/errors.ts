/** A mistake in what the user gave us. Its message names the cause and the place, and is shown as it is. */
export class InputError extends Error {
  override readonly name = "InputError";
}

/** By name, because the app and the server each bundle their own copy of the class. */
export function isInputError(error: unknown): error is InputError {
  return error instanceof Error && error.name === "InputError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** What lies at the bottom of a chain of causes, such as the socket's error under "fetch failed". */
export function rootCause(error: unknown): unknown {
  return error instanceof Error && error.cause instanceof Error ? rootCause(error.cause) : error;
}
