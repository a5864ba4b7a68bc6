/** A mistake in what the user gave us. Its message names the cause and the place, and is shown as it is. */
export class InputError extends Error {
  override readonly name = "InputError";
}

/** The user asked for something that does not exist. */
export class NotFoundError extends InputError {}

/** By name, because the app and the server each bundle their own copy of the class. */
export function isInputError(error: unknown): error is InputError {
  return error instanceof Error && error.name === "InputError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** What to tell the user. An error that is not their mistake is logged too. */
export function messageFor(error: unknown): string {
  if (isInputError(error)) return error.message;
  console.error(error);
  return `The server could not do that: ${messageOf(error)}`;
}

/** The last error in a chain of causes, such as the socket's error under "fetch failed". */
export function rootCause(error: unknown): unknown {
  return error instanceof Error && error.cause instanceof Error ? rootCause(error.cause) : error;
}

/** Adds a place, such as a file and line, to the message of an input error. */
export function withPlace<Value>(where: string, work: () => Value): Value {
  try {
    return work();
  } catch (error) {
    throw isInputError(error) ? new InputError(`${where}: ${error.message}`) : error;
  }
}
