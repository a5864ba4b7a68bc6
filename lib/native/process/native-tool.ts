import type { Json, JsonObject } from "@/lib/domain/json";
import type { NamedTool } from "@/lib/sandbox/vm/name-tools";
import type { ZodSchema } from "@/lib/sandbox/vm/schemas";

export type Members = Record<string, unknown>;

type Call = {
  /** The arguments as they were sent, and as the tool's schema parsed them. */
  input: unknown;
  data: unknown;
  callId: string;
  signal: AbortSignal;
  callTool: (tool: unknown, input: unknown) => Promise<unknown>;
  /** The `context` export of the user's `whetstone.tools` module. */
  context: Members;
};

/** An object that the code has made and that may be a tool. */
export type Candidate = {
  value: Members;
  /** The file from which its SDK is imported. */
  file: string;
  /** The key that it is stored under, and whether an agent or an export offers it under that key. */
  key?: string;
  isOffered?: boolean;
  definition?: NamedTool;
  /** The Mastra instance that it belongs to. */
  mastra?: unknown;
};

/** A tool as its SDK would send it to a model, and would run it. */
export type SdkTool = {
  name: string;
  description: string;
  inputSchema: JsonObject;
  outputSchema?: JsonObject;
  /** The members that settings and options are read from. */
  config: Members;
  validator?: Pick<ZodSchema, "safeParseAsync">;
  run?: (call: Call) => Promise<Json>;
};

export type NativeTool = SdkTool & { definition?: NamedTool };

export type Callable = (...given: unknown[]) => unknown;

export function hasMethod<Name extends string>(
  value: unknown,
  name: Name,
): value is Members & Record<Name, Callable> {
  return typeof (value as Members | null | undefined)?.[name] === "function";
}
