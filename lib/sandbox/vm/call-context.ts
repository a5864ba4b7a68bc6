// The context that frameworks pass to a handler. Most of it exists only in the real application.

import { isRecord, MissingDependency, raise, throwOnUnknownKeys } from "./missing";

function fromApplication(path: string): MissingDependency {
  return new MissingDependency(`\`${path}\`, which the application passes to the call`);
}

/** Mastra's request context. Here it contains only what the handler itself has set. */
class RequestContext extends Map<string, unknown> {
  override has(key: string): boolean {
    return super.has(key) || raise(fromApplication(key));
  }

  override get(key: string): unknown {
    return this.has(key) && super.get(key);
  }
}

/** A handler's second argument. Reading a member that it does not have throws `MissingDependency`. */
export function callContext(members: object): object {
  const context = {
    ...members,
    context: throwOnUnknownKeys({}, (key) => fromApplication(`context.${key}`)),
    requestContext: new RequestContext(),
    // MCP handlers report progress and logs through these. We do not ask for progress.
    _meta: undefined,
    sendNotification: async () => {},
    reportProgress: async () => {},
    log: console,
  };
  return throwOnUnknownKeys(context, fromApplication);
}

/** Mastra before 1.0 passes one object, with the arguments as its `context`. */
export function addMastraContext(data: unknown): void {
  if (!isRecord(data) || "context" in data) return;
  const context = { ...data };
  const members: PropertyDescriptorMap = {
    context: { value: context },
    runtimeContext: { value: new RequestContext() },
    mastra: { get: () => raise(fromApplication("mastra")) },
  };
  for (const [key, member] of Object.entries(members)) {
    if (!(key in data)) Object.defineProperty(data, key, member);
  }
}
